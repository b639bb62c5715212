import assert from 'node:assert';
import { RecoverySource } from '#proto/internal/state.js';
import { fromLocalShards } from './local-shards.js';
import type { ShardOrigin } from './origin.js';
import { fromSnapshot } from './snapshot.js';

const empty: ShardOrigin = async () => ({ seqNo: -1, segments: [], terms: [] });

const ORIGINS: Partial<Record<RecoverySource, ShardOrigin>> = {
  [RecoverySource.EMPTY_STORE]: empty,
  [RecoverySource.LOCAL_SHARDS]: fromLocalShards,
  [RecoverySource.SNAPSHOT]: fromSnapshot,
};

export function originFor(source: RecoverySource): ShardOrigin {
  const origin = ORIGINS[source];
  assert(origin !== undefined, `no primary starts from [${RecoverySource[source]}]`);
  return origin;
}
