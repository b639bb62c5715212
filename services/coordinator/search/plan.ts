import type { ScoringTotals, ShardQueryRequest, ShardTarget } from '#proto/internal/data.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { Preference } from '../read/preference.js';
import type { DataService, ShardAnswer, ShardReader, ShardRefusal } from '../read/shard-reader.js';
import type { Standard } from './search-failure.js';
import type { SelectedShard } from './select-shards.js';

export const CONCURRENT_SHARDS_MAX = 64;
/** Shards keep a search's timeout themselves. One that is silent for this much longer is given up on. */
const TIMEOUT_GRACE_MS = 2000;

/** A shard to search. If a node holds a snapshot of it for the search, no other copy will do. */
export interface Target extends SelectedShard {
  readonly nodeId?: string;
  readonly contextId?: string;
  /** Among the shards of a point in time. */
  readonly place?: number;
}

/** What is to be asked of which shards. */
export interface Plan extends Standard {
  readonly body: string;
  readonly spec: SearchSpec;
  readonly nowMs: number;
  readonly timeoutMs: number | undefined;
  readonly caller: Call['caller'];
  readonly targets: readonly Target[];
  readonly preference: Preference;
  readonly concurrency: number;
  /** Shards that count towards `shardCount`, but are no targets: they have failed already. */
  readonly refusals: readonly ShardRefusal[];
  /** Likewise, as they cannot match. */
  readonly skipped: number;
  readonly keepAliveMs?: number;
  /** By index. */
  readonly boosts?: ReadonlyMap<string, number>;
  readonly totals?: ScoringTotals;
  readonly useCache?: boolean;
  /** Set if nothing here will look at the hits, so that an only shard may print them itself. */
  readonly printsHits?: boolean;
  readonly access?: Call['access'];
  /** Set if the search is another cluster's: what that one calls this. */
  readonly clusterAlias?: string;
}

export function timeoutOf({ timeoutMs }: SearchSpec, call: Call | undefined): number | undefined {
  return timeoutMs === undefined ? call?.timeoutMs : Math.ceil(timeoutMs) + TIMEOUT_GRACE_MS;
}

/** Puts the plan's query to each of its targets. The results are in their order. */
export function askTargets<Value>(
  reader: ShardReader,
  plan: Plan,
  ask: (data: DataService, request: ShardQueryRequest, call: Call) => Promise<Value>,
): Promise<(ShardAnswer<Value> | ShardRefusal)[]> {
  const { body, nowMs, targets, totals, useCache, keepAliveMs } = plan;
  const call: Call = { timeoutMs: plan.timeoutMs, cancellation: plan.cancellation, caller: plan.caller };
  const fetch = targets.length === 1;
  const statsGroups = [...plan.spec.statsGroups];
  return boundedMap(targets, plan.concurrency, ({ shard, nodeId, contextId, place, filter }) => {
    const boost = plan.boosts?.get(shard.index);
    const part = {
      place,
      boost,
      filter,
      totals,
      useCache,
      statsGroups,
      contextId,
      keepAliveMs,
      clusterAlias: plan.clusterAlias,
      printsHits: plan.printsHits,
    };
    const askCopy = (data: DataService, target: ShardTarget): Promise<Value> =>
      ask(data, { target, body, nowMs, fetch, part }, call);
    return nodeId === undefined
      ? reader.read(shard, plan.preference, call, askCopy)
      : reader.readOn(nodeId, shard, askCopy);
  });
}
