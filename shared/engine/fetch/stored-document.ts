import { selectSource, storedFieldsMatching } from './stored-parts.js';
import type { HitPart } from './hit-part.js';

export const storedDocument: HitPart = ({ metadata, source, storedFields }) => {
  if (!metadata) return undefined;
  return ({ hit, fields, stored }) => {
    const document = stored();
    hit.id = document.id;
    if (document.routing !== undefined) hit.routing = document.routing;
    if (source !== undefined) hit.source = selectSource(document, source);
    if (storedFields.length > 0) Object.assign(fields, storedFieldsMatching(document, storedFields));
  };
};
