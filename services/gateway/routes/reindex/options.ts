// What the three APIs that write by query read alike.
import type { ByQueryOptions } from '#proto/v1/reindex.js';
import type { SearchRequest } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { checkInt32 } from '../../dialect/int32.js';
import { parseInteger } from '../../http/params.js';
import type { Params } from '../../route.js';

const AUTO_SLICES = 0;

/** `olderLimit` is `size`, where that is still a name for `max_docs`. */
export function readOptions(params: Params, body: ObjectReader, olderLimit: string | undefined): ByQueryOptions {
  const conflicts = [body.string('conflicts'), params.string('conflicts')].findLast((given) => given !== undefined);
  if (conflicts !== undefined && conflicts !== 'proceed' && conflicts !== 'abort') {
    throw illegalArgument(`conflicts may only be "proceed" or "abort" but was [${conflicts}]`);
  }
  return {
    search: undefined,
    maxDocs: agreedLimit([olderLimit, body.string('max_docs'), params.string('max_docs')]),
    proceedOnConflict: conflicts === 'proceed',
    requestsPerSecond: readRate(params),
    slices: readSlices(params),
    refresh: params.boolean('refresh') ?? false,
    waitForActiveShards: params.string('wait_for_active_shards'),
    timeoutMs: params.durationMs('timeout'),
    background: params.boolean('wait_for_completion') === false,
  };
}

export function withSearch(options: ByQueryOptions, search: SearchRequest, params: Params): ByQueryOptions {
  return { ...options, search: { ...search, scrollMs: params.durationMs('scroll') } };
}

/** Undefined if there is no limit. */
export function readRate(params: Params): number | undefined {
  const rate = Number(params.string('requests_per_second') ?? -1);
  if (rate === -1) return undefined;
  if (rate > 0) return rate;
  throw illegalArgument('[requests_per_second] must be a float greater than 0. Use -1 to disable throttling.');
}

export function readScript(body: ObjectReader): string | undefined {
  const script = body.value('script');
  return script === undefined ? undefined : stringify(script);
}

function agreedLimit(given: (string | undefined)[]): number | undefined {
  const [limit, ...others] = given.filter((text) => text !== undefined).map((text) => parseInteger(text, 'max_docs'));
  const other = others.find((each) => each !== limit);
  if (other !== undefined) throw illegalArgument(`[max_docs] set to two different values [${limit}] and [${other}]`);
  return limit === -1 ? undefined : limit;
}

function readSlices(params: Params): number | undefined {
  const text = params.string('slices') ?? '1';
  if (text === 'auto') return AUTO_SLICES;
  if (/^\d+$/.test(text) && Number(text) > 0) return checkInt32('slices', Number(text));
  throw illegalArgument(`[slices] must be a positive integer or the string "auto", but was [${text}]`);
}
