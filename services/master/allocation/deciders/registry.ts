import type { Decider } from '../decider.js';
import { awareness } from './awareness.js';
import { clusterRebalance } from './cluster-rebalance.js';
import { concurrentRebalance } from './concurrent-rebalance.js';
import { diskThreshold } from './disk-threshold.js';
import { enable } from './enable.js';
import { filter } from './filter.js';
import { maxRetry } from './max-retry.js';
import { rebalanceOnlyWhenActive } from './rebalance-only-when-active.js';
import { replicaAfterPrimaryActive } from './replica-after-primary-active.js';
import { resize } from './resize.js';
import { restore } from './restore.js';
import { sameShard } from './same-shard.js';
import { shardsLimit } from './shards-limit.js';
import { throttling } from './throttling.js';

/** The first refusal ends a question, so the cheap ones come first. */
export const deciders: readonly Decider[] = [
  maxRetry,
  restore,
  replicaAfterPrimaryActive,
  rebalanceOnlyWhenActive,
  clusterRebalance,
  concurrentRebalance,
  enable,
  sameShard,
  resize,
  filter,
  shardsLimit,
  throttling,
  diskThreshold,
  awareness,
];
