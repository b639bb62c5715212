import type { SourceFilter } from '#proto/v1/common.js';
import { Action, type WriteItem } from '#proto/v1/documents.js';
import { parseSourceFilter } from '#shared/engine/search/source-filter.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';
import { isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { parseInteger } from '../../http/params.js';
import { checkRetryOnConflict, conditionOf, newItem, parseVersionType } from './write-request.js';

/** What the URL says about every item that does not say otherwise. */
export interface BulkDefaults {
  readonly index?: string;
  readonly type?: string;
  readonly routing?: string;
  readonly pipeline?: string;
  readonly requireAlias?: boolean;
  readonly returnSource?: SourceFilter;
}

export interface ActionLine {
  /** Without its source. */
  readonly item: WriteItem;
  readonly returnSource: SourceFilter | undefined;
}

const LINES_JOINED = 'expected a line feed after the action. curl -d @file drops them: use --data-binary @file';

const ACTIONS = new Map([
  ['create', Action.CREATE],
  ['delete', Action.DELETE],
  ['index', Action.INDEX],
  ['update', Action.UPDATE],
]);

const PARAMETERS = new Map<string, (item: WriteItem, value: string, name: string) => unknown>([
  ['_index', (item, value) => (item.index = value)],
  ['_type', (item, value) => (item.type = value || undefined)],
  ['_id', (item, value) => (item.id = value)],
  ['routing', (item, value) => (item.routing = value || undefined)],
  ['pipeline', (item, value) => (item.pipeline = value)],
  ['op_type', setOpType],
  ['require_alias', (item, value, name) => (item.requireAlias = oneOf(value, name, 'true', 'false') === 'true')],
  ['version', (item, value, name) => (conditionOf(item).version = parseInteger(value, name))],
  ['version_type', (item, value) => (conditionOf(item).versionType = parseVersionType(value))],
  ['if_seq_no', (item, value, name) => (conditionOf(item).ifSeqNo = parseInteger(value, name))],
  ['if_primary_term', (item, value, name) => (conditionOf(item).ifPrimaryTerm = parseInteger(value, name))],
  ['retry_on_conflict', (_item, value, name) => checkRetryOnConflict(parseInteger(value, name))],
]);

export function parseActionLine(text: string, line: number, defaults: BulkDefaults): ActionLine {
  const json = parseObject(text, line);
  const names = Object.keys(json);
  if (names.length === 0) throw malformed(line, 'expected FIELD_NAME but found [END_OBJECT]');
  const action = ACTIONS.get(names[0]);
  if (action === undefined) {
    throw malformed(line, `expected one of [${[...ACTIONS.keys()].join(', ')}] but found [${names[0]}]`);
  }
  const parameters = json[names[0]];
  if (names.length > 1 || !isObject(parameters)) throw malformed(line, 'expected one action, with an object');

  const item = newItem(action, defaults.index ?? '');
  item.type = defaults.type;
  item.routing = defaults.routing;
  if (action === Action.INDEX || action === Action.CREATE) item.pipeline = defaults.pipeline;
  if (action !== Action.DELETE) item.requireAlias = defaults.requireAlias ?? false;

  let { returnSource } = defaults;
  for (const name in parameters) {
    const value = parameters[name] ?? null;
    if (name === '_source' && action === Action.UPDATE) returnSource = parseSourceFilter(value);
    else setParameter(item, name, value, line);
  }
  return { item, returnSource };
}

function parseObject(text: string, line: number): JsonObject {
  if (text.startsWith('[')) throw malformed(line, 'expected an action but found a JSON array, which pleiad load reads');
  let json: Json;
  try {
    json = parseJson(text);
  } catch (error) {
    if (text.includes('\r')) throw malformed(line, 'expected lines to end in a line feed, not a bare carriage return');
    if (/\}\{/.test(text)) throw malformed(line, LINES_JOINED);
    throw malformed(line, `expected a JSON object on one line: ${(error as Error).message}`);
  }
  if (!isObject(json)) throw malformed(line, 'expected a JSON object on one line');
  return json;
}

function setParameter(item: WriteItem, name: string, value: Json, line: number): void {
  const set = PARAMETERS.get(name);
  if (set === undefined)
    throw illegalArgument(`Action/metadata line [${line}] contains an unknown parameter [${name}]`);
  if (value === null) return;
  if (!isScalar(value)) throw malformed(line, `expected a simple value for field [${name}]`);
  set(item, value.toString(), name);
}

function setOpType(item: WriteItem, value: string, name: string): void {
  const isCreate = oneOf(value, name, 'index', 'create') === 'create';
  if (isCreate && item.action === Action.INDEX) item.action = Action.CREATE;
}

function oneOf(value: string, name: string, ...choices: string[]): string {
  if (choices.includes(value)) return value;
  throw illegalArgument(`[${name}] must be one of [${choices.join(', ')}], not [${value}]`);
}

export function malformed(line: number, problem: string): PleiadError {
  return illegalArgument(`Malformed action/metadata line [${line}], ${problem}`);
}
