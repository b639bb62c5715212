import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Settings } from '#shared/settings/setting.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { SearchSpec } from '../search/search-spec.js';

const DEFAULT_SIZE = 3;

/** The keys of a search that inner hits and top hits take too. */
const KEYS = [
  ...['from', 'size', 'sort', 'track_scores', '_source', 'stored_fields', 'docvalue_fields', 'fields'],
  ...['script_fields', 'highlight', 'explain', 'version', 'seq_no_primary_term'],
];

/** As the body of a search. */
export function readHitOptions(reader: ObjectReader): JsonObject {
  const given = KEYS.map((key) => [key, reader.value(key)] as const).filter(([, value]) => value !== undefined);
  return { size: DEFAULT_SIZE, ...Object.fromEntries(given) };
}

export function checkHitWindow(kind: 'Inner' | 'Top hits', name: string, spec: SearchSpec, settings: Settings): void {
  const { key } = shardSettings.innerResultWindowMax;
  const limit = settings.get(shardSettings.innerResultWindowMax);
  if (spec.from + spec.size <= limit) return;
  const owner = kind === 'Inner' ? "inner hit definition's" : 'top hits aggregator';
  throw illegalArgument(
    `${kind} result window is too large, the ${owner} [${name}]'s from + size must be less than or equal to: ` +
      `[${limit}] but was [${spec.from + spec.size}]. This limit can be set by changing the [${key}] index level setting.`,
  );
}
