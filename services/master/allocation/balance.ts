import type { IndexState } from '#proto/internal/state.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import type { Allocation, NodeLoad } from './allocation.js';
import type { Subject } from './decider.js';
import { canAllocate, decide } from './decisions.js';

/** Keeps rounding errors from passing for an imbalance. */
const TOLERANCE = 1e-6;

export interface Target {
  readonly load: NodeLoad;
  readonly throttled: boolean;
}

/**
 * Weighs nodes for one index: a blend of how many copies a node carries in all, and how many of this index.
 * The two shares add up to one, so a copy weighs one. A move across a gap of more than one thus lowers the blended
 * sum of squared counts, which is why rebalancing comes to an end.
 */
export class Scale {
  private readonly spread: readonly number[];
  private readonly indexShare: number;

  constructor(
    private readonly allocation: Allocation,
    index: IndexState,
  ) {
    const indexBalance = allocation.settings.get(allocationSettings.indexBalance);
    this.indexShare = indexBalance / (indexBalance + allocation.settings.get(allocationSettings.shardBalance));
    this.spread = allocation.spreadOf(index);
  }

  weigh(load: NodeLoad): number {
    return (1 - this.indexShare) * load.copies + this.indexShare * this.spread[load.ordinal];
  }

  lightestWeight(): number {
    return this.allocation.loads.reduce((lightest, load) => Math.min(lightest, this.weigh(load)), Infinity);
  }

  /** A node must weigh less than this to be worth moving a copy to from `source`. */
  worthwhileBelow(source: NodeLoad): number {
    return this.weigh(source) - this.allocation.settings.get(allocationSettings.balanceThreshold) - TOLERANCE;
  }
}

/** The lightest of `candidates` below `weightLimit` that no decider refuses. Among equals, one that is ready now. */
export function lightestTarget(
  subject: Subject,
  allocation: Allocation,
  candidates: readonly NodeLoad[] = allocation.loads,
  weightLimit = Infinity,
): Target | undefined {
  const scale = new Scale(allocation, subject.index);
  let best: Target | undefined;
  let bestWeight = weightLimit;
  for (const load of candidates) {
    // Weighing is far cheaper than asking, so only a node that would win is asked about.
    const weight = scale.weigh(load);
    if (weight > bestWeight || (weight === bestWeight && best?.throttled !== true)) continue;
    const answer = decide(canAllocate(subject, load.node, allocation));
    if (answer === 'no' || (answer === 'throttle' && weight === bestWeight)) continue;
    best = { load, throttled: answer === 'throttle' };
    bestWeight = weight;
  }
  return best;
}
