import { setMember } from '#shared/json/members.js';
import { selectSource, storedFieldsMatching } from './stored-parts.js';
import type { HitPart } from './hit-part.js';

export const storedDocument: HitPart = ({ metadata, source, storedFields }) => {
  if (!metadata) return undefined;
  return ({ hit, fields, stored }) => {
    const document = stored();
    hit.id = document.id;
    if (document.routing !== undefined) hit.routing = document.routing;
    if (source !== undefined) hit.source = selectSource(document, source);
    if (storedFields.length === 0) return;
    for (const [name, values] of Object.entries(storedFieldsMatching(document, storedFields) ?? {})) {
      setMember(fields, name, values ?? null);
    }
  };
};
