import type { ProcessorType } from '#shared/cluster/processor-types.js';
import type { ProcessorFactory } from '../pipeline/processor.js';
import { date } from './dates/date.js';
import { dateIndexName } from './dates/date-index-name.js';
import { append } from './fields/append.js';
import { convert } from './fields/convert.js';
import { dotExpander } from './fields/dot-expander.js';
import { remove } from './fields/remove.js';
import { rename } from './fields/rename.js';
import { set } from './fields/set.js';
import { sort } from './fields/sort.js';
import { foreach } from './flow/foreach.js';
import { pipeline } from './flow/pipeline.js';
import { script } from './flow/script.js';
import { drop, fail } from './flow/stop.js';
import { csv } from './parsing/csv.js';
import { dissect } from './parsing/dissect.js';
import { grok } from './parsing/grok.js';
import { json } from './parsing/json.js';
import { kv } from './parsing/kv.js';
import { userAgent } from './parsing/user-agent.js';
import { bytes, gsub, htmlStrip, join, lowercase, split, trim, uppercase, urldecode } from './text.js';

export const PROCESSORS: Readonly<Record<ProcessorType, ProcessorFactory>> = {
  append,
  bytes,
  convert,
  csv,
  date,
  date_index_name: dateIndexName,
  dissect,
  dot_expander: dotExpander,
  drop,
  fail,
  foreach,
  grok,
  gsub,
  html_strip: htmlStrip,
  join,
  json,
  kv,
  lowercase,
  pipeline,
  remove,
  rename,
  script,
  set,
  sort,
  split,
  trim,
  uppercase,
  urldecode,
  user_agent: userAgent,
};
