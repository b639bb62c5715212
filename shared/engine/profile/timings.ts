/** The time that one part of a search took, by stage, and the parts within it. Their time is included in its own. */
export class Timings<Stage extends string> {
  readonly children: Timings<Stage>[] = [];
  describe = (): string => '';
  private readonly spent: ReadonlyMap<Stage, { count: number; ms: number }>;

  constructor(
    private readonly type: string,
    stages: readonly Stage[],
  ) {
    this.spent = new Map(stages.map((stage) => [stage, { count: 0, ms: 0 }]));
  }

  timed<Args extends unknown[], Result>(stage: Stage, work: (...args: Args) => Result): (...args: Args) => Result {
    const spent = this.spent.get(stage)!;
    return (...args) => {
      const startMs = performance.now();
      try {
        return work(...args);
      } finally {
        spent.count++;
        spent.ms += performance.now() - startMs;
      }
    };
  }

  toJSON(): object {
    const breakdown: Record<string, number> = {};
    let total = 0;
    for (const [stage, { count, ms }] of this.spent) {
      total += breakdown[stage] = Math.round(ms * 1e6);
      breakdown[`${stage}_count`] = count;
    }
    const children = this.children.length > 0 ? this.children : undefined;
    return { type: this.type, description: this.describe(), time_in_nanos: total, breakdown, children };
  }
}

/** Parts that are built while another is being built become its children. */
export class TimingTree<Stage extends string> {
  readonly roots: Timings<Stage>[] = [];
  private siblings = this.roots;

  constructor(private readonly stages: readonly Stage[]) {}

  build<Part>(type: string, stage: Stage, make: () => Part): [Part, Timings<Stage>] {
    const { siblings } = this;
    const timings = new Timings(type, this.stages);
    siblings.push(timings);
    this.siblings = timings.children;
    try {
      return [timings.timed(stage, make)(), timings];
    } finally {
      this.siblings = siblings;
    }
  }
}
