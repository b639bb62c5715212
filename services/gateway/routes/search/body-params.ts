import { illegalArgument } from '#shared/errors/common.js';
import { asList, type Json, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readSourceParams } from '../../dialect/source-params.js';
import { decodeObject, decodeText } from '../../http/body.js';
import type { Params } from '../../route.js';
import { readQueryParams } from './query-params.js';

/** The search body, with the URL's parameters merged in. Without any, it is passed on unparsed. */
export function mergeBodyParams(bytes: Buffer, params: Params, isTotalAnInteger: boolean): string {
  const overrides = readOverrides(params);
  const sort = params.list('sort')?.map(parseSortParam);
  if (overrides.length === 0 && sort === undefined && !isTotalAnInteger) return decodeText(bytes);

  const body: JsonObject = { ...decodeObject(bytes, parseExact), ...Object.fromEntries(overrides) };
  if (sort !== undefined) body.sort = [...asList(body.sort ?? undefined), ...sort];
  if (isTotalAnInteger) body.track_total_hits = exactOrOff(body.track_total_hits ?? true);
  return stringify(body);
}

function readOverrides(params: Params): [string, Json | undefined][] {
  const source = readSourceParams(params);
  const tracked = params.string('track_total_hits');
  const overrides: [string, Json | undefined][] = [
    ['query', readQueryParams(params)],
    ['from', params.integer('from')],
    ['size', params.integer('size')],
    ['_source', source && !source.disabled && { includes: source.includes, excludes: source.excludes }],
    ['docvalue_fields', params.list('docvalue_fields')],
    ['stored_fields', params.list('stored_fields')],
    ['track_total_hits', tracked === '' || tracked],
    ['track_scores', params.boolean('track_scores')],
    ['timeout', params.string('timeout')],
    ['terminate_after', params.integer('terminate_after')],
    ['suggest', readSuggestParams(params)],
    ['stats', params.list('stats')],
    ['version', params.boolean('version')],
    ['seq_no_primary_term', params.boolean('seq_no_primary_term')],
    ['explain', params.boolean('explain')],
  ];
  return overrides.filter(([, value]) => value !== undefined);
}

function readSuggestParams(params: Params): JsonObject | undefined {
  const field = params.string('suggest_field');
  if (field === undefined) return undefined;
  const term = { field, size: params.integer('suggest_size'), suggest_mode: params.string('suggest_mode') };
  return { [field]: { text: params.string('suggest_text') ?? params.string('q'), term } };
}

/** `field` or `field:order`. */
export function parseSortParam(clause: string): Json {
  const colon = clause.lastIndexOf(':');
  return colon < 0 ? clause : { [clause.slice(0, colon)]: clause.slice(colon + 1) };
}

/** A bare number cannot say that it is only a lower bound. */
function exactOrOff(tracked: Json): Json {
  const text = stringify(tracked).replaceAll('"', '');
  // A negative number is off, or is refused with the rest of the body.
  if (text === 'true' || text === 'false' || Number(text) < 0) return tracked;
  throw illegalArgument(
    `[rest_total_hits_as_int] cannot be used if the tracking of total hits is not accurate, got ${text}`,
  );
}
