import { svg } from './dom.js';

/** A thin bar, filled to `share` of its length. */
export function bar(share: number): SVGElement {
  const filled = svg('rect', { width: `${(100 * Math.min(share, 1)).toFixed(1)}%`, height: '100%' });
  return svg('svg', { class: 'bar', 'aria-hidden': 'true' }, filled);
}
