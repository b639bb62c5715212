import { svg } from '../page/dom.js';

const SAMPLES_MAX = 40;
const HEIGHT = 20;

/** How fast a counter has grown between its latest readings. */
export class Rate {
  private readonly samples: number[] = [];
  private last: { total: number; atMs: number } | undefined;

  /** Undefined until there are two readings. */
  get perSecond(): number | undefined {
    return this.samples.at(-1);
  }

  read(total: number): void {
    const atMs = performance.now();
    // A counter falls when a shard moves or is deleted.
    if (this.last) this.samples.push((1000 * Math.max(0, total - this.last.total)) / (atMs - this.last.atMs));
    if (this.samples.length > SAMPLES_MAX) this.samples.shift();
    this.last = { total, atMs };
  }

  sparkline(): SVGElement {
    const highest = Math.max(1, ...this.samples);
    const points = this.samples.map((sample, x) => `${x},${HEIGHT * (1 - sample / highest)}`).join(' ');
    const viewBox = `0 -1 ${Math.max(1, this.samples.length - 1)} ${HEIGHT + 2}`;
    return svg('svg', { class: 'sparkline', viewBox, preserveAspectRatio: 'none' }, svg('polyline', { points }));
  }
}
