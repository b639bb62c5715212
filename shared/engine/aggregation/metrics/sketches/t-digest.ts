// Dunning's t-digest. Neighbouring values merge into centroids, which may be heavy in the middle of the distribution
// and stay light at its tails. The least and the greatest value never merge. Until the first merge it is exact.
import {
  type Distribution,
  type DistributionSketch,
  joinWeighted,
  type SketchMethod,
  sumOf,
  type Weighted,
} from './distribution.js';

const PENDING_MIN = 1000;
const PENDING_PER_COMPRESSION = 20;
const COMPRESSION_MIN = 10;
const FIRST_CAPACITY = 8;

export function tDigest(compression: number): SketchMethod {
  return {
    name: 'tdigest',
    sketch: (reserve) => new TDigest(Math.max(compression, COMPRESSION_MIN), reserve),
    join: (partials) => new Centroids(joinWeighted(partials)),
  };
}

class TDigest implements DistributionSketch {
  private merged: Weighted = [[], []];
  private mergedCount = 0;
  private pending = new Float64Array(FIRST_CAPACITY);
  private pendingCount = 0;

  constructor(
    private readonly compression: number,
    private readonly reserve: (bytes: number) => void,
  ) {}

  add(value: number): void {
    if (this.pendingCount === this.pending.length) this.makeRoom();
    this.pending[this.pendingCount++] = value;
  }

  partial(): Weighted {
    if (this.mergedCount === 0) {
      const values = Array.from(this.pending.subarray(0, this.pendingCount));
      return [values, values.map(() => 1)];
    }
    this.mergePending();
    return this.merged;
  }

  private makeRoom(): void {
    const { pending } = this;
    if (pending.length >= Math.max(PENDING_MIN, PENDING_PER_COMPRESSION * this.compression)) return this.mergePending();
    // As much again for the centroids, or the partial.
    this.reserve(2 * pending.byteLength);
    this.pending = new Float64Array(2 * pending.length);
    this.pending.set(pending);
  }

  private mergePending(): void {
    const pending = this.pending.subarray(0, this.pendingCount).sort();
    const [oldMeans, oldWeights] = this.merged;
    const total = this.mergedCount + pending.length;
    const [means, weights]: number[][] = [[], []];
    let before = 0;
    for (let old = 0, fresh = 0; old < oldMeans.length || fresh < pending.length;) {
      const isOld = fresh === pending.length || (old < oldMeans.length && oldMeans[old] <= pending[fresh]);
      const weight = isOld ? oldWeights[old] : 1;
      const mean = isOld ? oldMeans[old++] : pending[fresh++];
      const last = means.length - 1;
      if (last >= 0 && this.mayWeigh(weights[last] + weight, before, total)) {
        weights[last] += weight;
        means[last] += ((mean - means[last]) * weight) / weights[last];
      } else {
        before += last >= 0 ? weights[last] : 0;
        means.push(mean);
        weights.push(weight);
      }
    }
    this.merged = [means, weights];
    this.mergedCount = total;
    this.pendingCount = 0;
  }

  /** A centroid at quantile q may hold `2q(1 - q) / compression` of all the values. */
  private mayWeigh(weight: number, before: number, total: number): boolean {
    const narrower = Math.min(before * (total - before), (before + weight) * (total - before - weight));
    return weight * this.compression * total <= 2 * narrower;
  }
}

/** A centroid of one value fills its whole rank. A heavier one lies at its middle rank, and values between are interpolated. */
export class Centroids implements Distribution {
  private readonly total: number;
  /** The corners of the curve from ranks to values. Both ascend. */
  private readonly ranks: number[] = [];
  private readonly values: number[] = [];

  constructor([means, weights]: Weighted) {
    this.total = sumOf(weights);
    let before = 0;
    means.forEach((mean, i) => {
      const ranks = weights[i] === 1 ? [before, before + 1] : [before + weights[i] / 2];
      for (const rank of ranks) {
        this.ranks.push(rank);
        this.values.push(mean);
      }
      before += weights[i];
    });
  }

  quantile(share: number): number {
    const rank = share * this.total;
    const next = this.ranks.findIndex((corner) => corner > rank);
    if (next <= 0) return this.values.at(next) ?? NaN;
    return interpolate(this.ranks, this.values, next, rank);
  }

  /** Of the numbers that equal the value, half count. */
  shareBelow(value: number): number {
    const { ranks, values, total } = this;
    if (total === 0) return NaN;
    const next = values.findIndex((corner) => corner >= value);
    if (next < 0) return 1;
    if (values[next] === value) return (ranks[next] + ranks[values.lastIndexOf(value)]) / 2 / total;
    return next === 0 ? 0 : interpolate(values, ranks, next, value) / total;
  }
}

/** On the line that ends at corner `next`. */
function interpolate(xs: readonly number[], ys: readonly number[], next: number, x: number): number {
  return ys[next - 1] + ((ys[next] - ys[next - 1]) * (x - xs[next - 1])) / (xs[next] - xs[next - 1]);
}
