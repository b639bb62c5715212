import { setMember } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { groupValues } from '../search/group-values.js';
import type { HitPart } from './hit-part.js';

export const collapseValue: HitPart = ({ collapseField }, { context }) => {
  if (collapseField === undefined) return undefined;
  const valuesIn = groupValues(context.shard.mapping, collapseField);
  return ({ leaf, doc, fields }) => {
    const value = parseExact(valuesIn(leaf)(Math.floor(doc / WINDOW_DOCS), doc % WINDOW_DOCS));
    if (value !== null) setMember(fields, collapseField, [value]);
  };
};
