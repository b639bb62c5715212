import type { AggregationMemory } from '../../memory.js';

/** Roughly what an empty sketch takes. */
const SKETCH_BYTES = 400;

/** A sketch for each bucket, made when its first value comes. Each reports how it grows. */
export class BucketSketches<Sketch> {
  private readonly sketches: (Sketch | undefined)[] = [];
  private readonly reserve = (bytes: number): void => this.memory.reserve(bytes);

  constructor(
    private readonly create: (reserve: (bytes: number) => void) => Sketch,
    private readonly memory: AggregationMemory,
  ) {}

  of(bucket: number): Sketch {
    return this.sketches[bucket] ?? this.start(bucket);
  }

  /** An empty one if the bucket has had no value. */
  peek(bucket: number): Sketch {
    return this.sketches[bucket] ?? this.create(this.reserve);
  }

  private start(bucket: number): Sketch {
    this.memory.reserve(SKETCH_BYTES);
    // An array with a wide gap would turn into a dictionary.
    while (this.sketches.length < bucket) this.sketches.push(undefined);
    return (this.sketches[bucket] = this.create(this.reserve));
  }
}
