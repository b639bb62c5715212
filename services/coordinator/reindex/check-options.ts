import type { ClusterState } from '#proto/internal/state.js';
import type { ByQueryOptions } from '#proto/v1/reindex.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { parseActiveShards } from '#shared/settings/index-settings.js';
import { checkRate } from '../tasks/service.js';

const DEFAULT_BATCH_SIZE = 1000;
const AUTO_SLICES_MAX = 20;
const SLICES_MAX = 1024;

/** The parts of a search that bear on which documents are found, in which order, and with which fields. */
const SEARCH_KEYS = [
  ...['query', 'post_filter', 'min_score', 'runtime_mappings', 'terminate_after', 'timeout'],
  ...['size', 'sort', 'slice', '_source', 'stats', 'track_total_hits'],
];
const REFUSED_KEYS = ['from', 'stored_fields'];

/** The search's body, with the size of a batch and the cheapest order unless it has its own. */
export function readBody({ search }: ByQueryOptions): JsonObject {
  const body = parseExact(search?.body.trim() || '{}');
  if (!isObject(body)) throw parsingError('a search must be a JSON object');
  const unknown = Object.keys(body).find((key) => !SEARCH_KEYS.includes(key) && !REFUSED_KEYS.includes(key));
  if (unknown !== undefined) throw parsingError(`Unknown key for a ${tokenOf(body[unknown])} in [${unknown}].`);
  const size = String(body.size ?? DEFAULT_BATCH_SIZE);
  if (!/^-?\d+$/.test(size)) throw new PleiadError(400, 'number_format_exception', `For input string: "${size}"`);
  return { ...body, size: Number(size), sort: body.sort ?? ['_doc'] };
}

/** Throws for a value that is wrong in itself, and returns what is wrong with the options together. */
export function optionProblems(options: ByQueryOptions, body: JsonObject): string[] {
  const { maxDocs = Infinity, slices = 1, waitForActiveShards } = options;
  if (maxDocs < 0) throw illegalArgument(`[max_docs] parameter cannot be negative, found [${maxDocs}]`);
  if (slices < 0 || slices > SLICES_MAX) throw illegalArgument(`[slices] must be from 1 to ${SLICES_MAX}`);
  if (waitForActiveShards !== undefined) parseActiveShards(waitForActiveShards);
  checkRate(options.requestsPerSecond);
  return brokenRules([
    ...REFUSED_KEYS.map((key): Rule => [body[key] !== undefined, `${key} is not supported in this context`]),
    [Number(body.size) < 1, `the size of a batch must be greater than 0 but was [${Number(body.size)}]`],
    [maxDocs === 0, '[max_docs] should be greater than 0'],
    [maxDocs > 0 && maxDocs < slices, '[max_docs] should be >= [slices]'],
    [body.slice !== undefined && slices !== 1, "can't specify both manual and automatic slicing at the same time"],
  ]);
}

export type Rule = [isBroken: boolean, problem: string];

export function brokenRules(rules: Rule[]): string[] {
  return rules.filter(([isBroken]) => isBroken).map(([, problem]) => problem);
}

/** Refuses a source that does not exist, too. */
export function countSlices(state: ClusterState, { search, slices = 1, maxDocs = Infinity }: ByQueryOptions): number {
  const indices = resolveIndices(state, search?.indices, { forbidClosed: true });
  if (slices > 0) return slices;
  if (indices.length === 0) return 1;
  return indices.reduce((least, { shards }) => Math.min(least, shards.length), Math.min(AUTO_SLICES_MAX, maxDocs));
}

export function namesOf({ search }: ByQueryOptions): string {
  return `[${search?.indices?.expressions.join(', ') ?? ''}]`;
}

function tokenOf(value: Json | undefined): string {
  if (isObject(value)) return 'START_OBJECT';
  return Array.isArray(value) ? 'START_ARRAY' : 'VALUE';
}
