import type { IndexState, Node, ShardCopy } from '#proto/internal/state.js';
import type { Allocation } from './allocation.js';

/** `why` is a function because the allocator asks a million times, and only `_cluster/allocation/explain` reads it. */
export interface Verdict {
  readonly kind: 'yes' | 'no' | 'throttle';
  readonly why: () => string;
}

/** The copy that a question is about. */
export interface Subject {
  readonly index: IndexState;
  readonly shard: number;
  readonly copy: ShardCopy;
}

/** One rule of placement. A question that it leaves out, it answers with yes. */
export interface Decider {
  readonly name: string;
  /** Its refusal holds even for a primary that has nowhere else to go than the node with its data. */
  readonly absolute?: boolean;
  canAllocate?(subject: Subject, node: Node, allocation: Allocation): Verdict;
  canRemain?(subject: Subject, node: Node, allocation: Allocation): Verdict;
  canRebalance?(subject: Subject, allocation: Allocation): Verdict;
  canRebalanceCluster?(allocation: Allocation): Verdict;
}

export const yes = (why: () => string): Verdict => ({ kind: 'yes', why });
export const no = (why: () => string): Verdict => ({ kind: 'no', why });
export const throttle = (why: () => string): Verdict => ({ kind: 'throttle', why });
