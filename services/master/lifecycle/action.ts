import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { LifecycleProgress } from '#proto/v1/lifecycle.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Service } from '#shared/rpc/service.js';
import type { Facts } from '../allocation/facts.js';

export type PhaseName = 'hot' | 'warm' | 'cold' | 'delete';

/** Something that a policy can do to an index. */
export interface Action {
  readonly name: string;
  readonly phases: readonly PhaseName[];
  /** It stops writes, so the hot phase may have it only after a rollover. */
  readonly endsWrites?: boolean;
  /** Throws if the options are wrong. */
  steps(options: ObjectReader): Step[];
}

/** The index that a step is about, in the state that the step starts from. */
export interface Subject {
  readonly state: ClusterState;
  readonly index: IndexState;
  readonly progress: LifecycleProgress;
  readonly facts: Facts;
}

/** The unit of progress. One that throws is tried again at each poll. */
export type Step = StateStep | WorkStep;

/** Pure. Its change is committed together with the index's progress, so it happens once. */
export interface StateStep {
  readonly name: string;
  apply(subject: Subject): Outcome;
}

/** Asks something of the shards. A new leader cannot tell whether the last one did, so it must be safe to repeat. */
export interface WorkStep {
  readonly name: string;
  /** Undefined means not yet: ask again at the next poll. */
  perform(subject: Subject, indices: Service<typeof IndexServiceDefinition>): Promise<Done | undefined>;
}

export interface Done {
  /** Where to go on, if not with the next step. */
  readonly jump?: 'start_of_action' | 'next_action';
  /** What later steps need to know. */
  readonly noted?: Partial<Pick<LifecycleProgress, 'agedFromMs' | 'shrinkShards' | 'shrinkOperations'>>;
}

export interface Outcome extends Done {
  readonly state?: ClusterState;
  /** Stay at this step, for this reason, and look again whenever the cluster state changes. */
  readonly waiting?: string;
  /** The name of the index that carries on in this one's place. */
  readonly successor?: string;
}
