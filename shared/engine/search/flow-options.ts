// The parts of a search body that narrow, page through or rework what its query finds.
import { illegalArgument, parsingError, validationFailed } from '#shared/errors/common.js';
import { isObject, isScalar, type Json, type JsonObject, type JsonScalar } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { parseCollapse } from './collapse-spec.js';
import type { FlowSpec, PointInTime, RescoreSpec, SearchSpec, Slice } from './search-spec.js';

const DEFAULT_RESCORE_WINDOW = 10;

export function readFlow(reader: ObjectReader): FlowSpec {
  const terminateAfter = reader.integer('terminate_after') ?? 0;
  if (terminateAfter < 0) throw illegalArgument('terminateAfter must be > 0');
  return {
    postFilter: reader.object('post_filter'),
    minScore: reader.number('min_score'),
    terminateAfter: terminateAfter === 0 ? undefined : terminateAfter,
    searchAfter: parseSearchAfter(reader.value('search_after')),
    slice: parseSlice(reader.object('slice')),
    pit: parsePointInTime(reader.object('pit')),
    collapse: parseCollapse(reader.object('collapse')),
    rescore: reader.list('rescore').map(parseRescore),
    indicesBoost: reader.list('indices_boost').flatMap(parseIndexBoosts),
    statsGroups: reader.strings('stats') ?? [],
  };
}

/** Throws if options that are each valid do not go together. */
export function checkFlow({ searchAfter, collapse, rescore, sort, from }: SearchSpec): void {
  if (rescore.length > 0 && sort.length > 0)
    throw illegalArgument('Cannot use [sort] option in conjunction with [rescore].');
  if (rescore.length > 0 && collapse !== undefined)
    throw illegalArgument('cannot use `collapse` in conjunction with `rescore`');
  if (searchAfter === undefined) return;
  if (from > 0) throw validationFailed('`from` parameter must be set to 0 when `search_after` is used');
  // With any other order, a group would come again on a later page, under another of its documents.
  if (collapse !== undefined && (sort.length !== 1 || sort[0].field !== collapse.field)) {
    throw illegalArgument(
      'cannot use `collapse` in conjunction with `search_after`, unless the only sort is by the collapse field',
    );
  }
  if (sort.length === 0) throw illegalArgument('Sort must contain at least one field.');
  if (searchAfter.length !== sort.length) {
    throw illegalArgument(`search_after has ${searchAfter.length} value(s) but sort has ${sort.length}.`);
  }
}

function parseSearchAfter(json: Json | undefined): (JsonScalar | null)[] | undefined {
  if (json === undefined) return undefined;
  if (!Array.isArray(json) || !json.every((value) => value === null || isScalar(value))) {
    throw parsingError('[search_after] must be an array of plain values');
  }
  if (json.length === 0) throw illegalArgument('[search_after] must contain at least one value');
  return json;
}

function parseSlice(json: JsonObject | undefined): Slice | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('slice', json);
  const field = reader.string('field') ?? '_id';
  const id = reader.integer('id') ?? reader.missing('id');
  const max = reader.integer('max') ?? reader.missing('max');
  reader.finish();
  if (id < 0) throw illegalArgument('id must be greater than or equal to 0');
  if (max <= 1) throw illegalArgument('max must be greater than 1');
  if (id >= max) throw illegalArgument('max must be greater than id');
  return { field, id, max };
}

function parsePointInTime(json: JsonObject | undefined): PointInTime | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('pit', json);
  const id = reader.string('id') ?? reader.missing('id');
  const keepAlive = reader.string('keep_alive');
  reader.finish();
  return { id, keepAliveMs: keepAlive === undefined ? undefined : Math.ceil(parseDurationMs(keepAlive, 'keep_alive')) };
}

function parseRescore(json: Json): RescoreSpec {
  const outer = new ObjectReader('rescore', json);
  const window = outer.integer('window_size') ?? DEFAULT_RESCORE_WINDOW;
  if (window < 0) throw outer.error('[window_size] cannot be negative');
  const inner = new ObjectReader('query', outer.object('query') ?? outer.missing('query'));
  const spec: RescoreSpec = {
    window,
    query: inner.object('rescore_query') ?? inner.missing('rescore_query'),
    queryWeight: Math.fround(inner.number('query_weight') ?? 1),
    rescoreWeight: Math.fround(inner.number('rescore_query_weight') ?? 1),
    mode: inner.choice('score_mode', ['total', 'multiply', 'avg', 'max', 'min']) ?? 'total',
  };
  inner.finish();
  outer.finish();
  return spec;
}

function parseIndexBoosts(json: Json): [string, number][] {
  if (!isObject(json)) throw parsingError('[indices_boost] takes objects, each with an index and its boost');
  const reader = new ObjectReader('indices_boost', json);
  return Object.keys(json).map((index) => {
    const boost = reader.number(index) ?? reader.missing(index);
    if (boost < 0) throw illegalArgument('negative boosts are not allowed in [indices_boost]');
    return [index, boost];
  });
}
