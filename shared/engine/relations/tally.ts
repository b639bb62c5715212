export const SCORE_MODES = ['avg', 'sum', 'total', 'min', 'max', 'none'] as const;
export type ScoreMode = (typeof SCORE_MODES)[number];

/** For each of some documents: how many of its relatives matched, and what their scores come to. */
export class Tally {
  readonly counts: Int32Array;
  private readonly scores: Float64Array;

  constructor(
    length: number,
    private readonly mode: ScoreMode,
  ) {
    this.counts = new Int32Array(length);
    this.scores = new Float64Array(mode === 'none' ? 0 : length);
  }

  add(slot: number, score: number): void {
    const { scores, mode } = this;
    const isFirst = this.counts[slot]++ === 0;
    if (mode === 'none') return;
    if (isFirst) scores[slot] = score;
    else if (mode === 'min') scores[slot] = Math.min(scores[slot], score);
    else if (mode === 'max') scores[slot] = Math.max(scores[slot], score);
    else scores[slot] += score;
  }

  score(slot: number): number {
    if (this.mode === 'none') return 0;
    return Math.fround(this.mode === 'avg' ? this.scores[slot] / this.counts[slot] : this.scores[slot]);
  }
}
