import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

/** Seeded draws: one seed gives one corpus and one list of queries on every machine. */
export class Random {
  private readonly generator: RandomGenerator;

  constructor(seed: number) {
    this.generator = mersenne(seed);
  }

  /** Uniform in [0, 1). */
  fraction(): number {
    return uniformFloat64(this.generator);
  }

  /** A whole number in [min, limit). */
  between(min: number, limit: number): number {
    return min + Math.floor(this.fraction() * (limit - min));
  }

  pick<T>(values: readonly T[]): T {
    return values[this.between(0, values.length)];
  }

  shuffled<T>(values: Iterable<T>): T[] {
    const keyed = Array.from(values, (value) => ({ value, key: this.fraction() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ value }) => value);
  }

  exponential(mean: number): number {
    return -mean * Math.log(1 - this.fraction());
  }

  /** By the Box-Muller transform. */
  logNormal(median: number, sigma: number): number {
    const normal = Math.sqrt(this.exponential(2)) * Math.cos(2 * Math.PI * this.fraction());
    return median * Math.exp(sigma * normal);
  }

  /** Zipf's law, nearly: rank r is drawn in proportion to log(1 + 1/r). */
  popular<T>(ranked: readonly T[]): T {
    return ranked[Math.floor((ranked.length + 1) ** this.fraction()) - 1];
  }

  /** Draws from pairs of a value and its share. The shares add up to one. */
  weighted<T>(choices: readonly (readonly [T, number])[]): T {
    let left = this.fraction();
    for (const [value, share] of choices) {
      left -= share;
      if (left < 0) return value;
    }
    return choices[0][0];
  }
}
