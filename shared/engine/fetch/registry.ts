import { highlight } from '../highlight/highlight.js';
import { collapseValue } from './collapse-value.js';
import { columnFields } from './column-fields.js';
import type { HitPart } from './hit-part.js';
import { ignoredFields } from './ignored-fields.js';
import { innerHits } from './inner-hits.js';
import { nestedIdentity } from './nested-document.js';
import { scriptFields } from './script-fields.js';
import { sourceFields } from './source-fields.js';
import { explanation, matchedQueries } from './query-parts.js';
import { storedDocument } from './stored-document.js';
import { versions } from './versions.js';

export const HIT_PARTS: readonly HitPart[] = [
  storedDocument,
  nestedIdentity,
  versions,
  matchedQueries,
  explanation,
  highlight,
  columnFields,
  scriptFields,
  sourceFields,
  ignoredFields,
  collapseValue,
  innerHits,
];
