import { ShardCounts } from '#proto/v1/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { renderShardFailures } from './failure.js';

const NO_SHARDS = ShardCounts.create();

/** The `_shards` of a write, a refresh and the like. */
export function renderShardCounts({ total, successful, failed, failures }: ShardCounts = NO_SHARDS): JsonObject {
  return { total, successful, failed, failures: failures.length > 0 ? renderShardFailures(failures) : undefined };
}

/** The `_shards` of a search, as JSON text. */
export function encodeSearchShards({ total, successful, skipped, failed, failures }: ShardCounts = NO_SHARDS): string {
  const listed = failures.length > 0 ? `,"failures":${JSON.stringify(renderShardFailures(failures))}` : '';
  return `{"total":${total},"successful":${successful},"skipped":${skipped},"failed":${failed}${listed}}`;
}
