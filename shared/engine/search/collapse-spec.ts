import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { CollapseSpec, GroupHitsSpec } from './search-spec.js';

const DEFAULT_GROUP_SIZE = 3;
const DEFAULT_CONCURRENT_SEARCHES = 16;

/** The keys of a search body that `inner_hits` may have, beside `from`, `size` and `collapse`. */
const PASSED_KEYS = [
  ...['sort', 'track_scores', '_source', 'stored_fields', 'docvalue_fields', 'fields', 'script_fields', 'highlight'],
  ...['explain', 'version', 'seq_no_primary_term'],
];

const malformed = (reason: string): PleiadError => new PleiadError(400, 'x_content_parse_exception', reason);

export function parseCollapse(json: JsonObject | undefined): CollapseSpec | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('collapse', json, malformed);
  const field = reader.string('field') ?? reader.missing('field');
  const innerHits = reader.list('inner_hits').map((inner) => parseGroupHits(inner, field));
  const concurrency = reader.integer('max_concurrent_group_searches') ?? DEFAULT_CONCURRENT_SEARCHES;
  reader.finish();
  if (concurrency < 1) throw illegalArgument('maxConcurrentGroupRequests` must be positive');
  if (new Set(innerHits.map(({ name }) => name)).size < innerHits.length) {
    throw illegalArgument('each of the [inner_hits] of [collapse] needs a name of its own');
  }
  return { field, innerHits, concurrency };
}

function parseGroupHits(json: Json, field: string): GroupHitsSpec {
  const reader = new ObjectReader('inner_hits', json, malformed);
  const name = reader.string('name') ?? field;
  const from = reader.integer('from') ?? 0;
  const size = reader.integer('size') ?? DEFAULT_GROUP_SIZE;
  const collapse = reader.object('collapse');
  if (collapse !== undefined) checkSecondLevel(collapse);
  const passed = Object.fromEntries(PASSED_KEYS.map((key) => [key, reader.value(key)]));
  reader.finish();
  return { name, window: from + size, body: { ...passed, from, size, collapse } };
}

/** It has a field, and no inner hits of its own. */
function checkSecondLevel(json: JsonObject): void {
  const reader = new ObjectReader('collapse', json, malformed);
  if (reader.string('field') === undefined) reader.missing('field');
  reader.finish();
}
