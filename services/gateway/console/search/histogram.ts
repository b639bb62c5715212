import { element, svg } from '../page/dom.js';
import { counted, formatCount, formatInstant } from '../page/format.js';
import { goTo } from '../page/place.js';
import type { Timeline } from './exchange.js';
import { linkToChanged, type Question } from './question.js';

const LABELS_MAX = 6;
/** Fewer bars than this leave room, rather than grow wide. */
const SLOTS_MIN = 12;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const UNIT_NAMES: Record<string, string> = { s: 'second', m: 'minute', h: 'hour', d: 'day', M: 'month', y: 'year' };

/** The matches over time. A click on a bar narrows the search to it. */
export function histogram(question: Question, timeFields: readonly string[], timeline: Timeline): HTMLElement {
  const { buckets, interval } = timeline;
  const [length, unit] = [parseInt(interval), interval.slice(-1)];
  const highest = Math.max(1, ...buckets.map((bucket) => bucket.doc_count));
  const slots = Math.max(buckets.length, SLOTS_MIN);
  const across = (slot: number): string => `${(100 * slot) / slots}%`;

  const bars = buckets.map(({ key, doc_count: count }, slot) => {
    const height = count === 0 ? 0 : Math.max(2, (100 * count) / highest);
    return svg(
      'a',
      { href: linkToChanged(question, { period: [key, later(key, length, unit)] }), tabindex: -1 },
      svg('title', {}, `${formatInstant(key)}: ${counted(count, 'document')}`),
      svg('rect', { class: 'column', x: across(slot), width: across(1), height: '100%' }),
      svg('rect', { x: across(slot + 0.1), width: across(0.8), y: `${100 - height}%`, height: `${height}%`, rx: 2 }),
    );
  });
  const step = Math.ceil(slots / LABELS_MAX);
  const labels = buckets.flatMap(({ key }, slot) =>
    slot % step === 0 && slot + step / 2 <= slots
      ? svg('text', { x: across(slot + 0.1), y: 14 }, formatInstant(key))
      : [],
  );
  const scale = `${counted(length, UNIT_NAMES[unit])} a bar, up to ${formatCount(highest)} · UTC`;
  return element(
    'section',
    { class: 'panel histogram' },
    element('div', { class: 'heading' }, fieldChooser(question, timeFields), element('small', {}, scale)),
    svg('svg', { class: 'bars' }, ...bars),
    svg('svg', { class: 'axis' }, ...labels),
  );
}

function fieldChooser(question: Question, timeFields: readonly string[]): HTMLElement {
  if (timeFields.length === 1) return element('h2', {}, timeFields[0]);
  const options = timeFields.map((name) => new Option(name, name, false, name === question.timeField));
  const chooser = element('select', { 'aria-label': 'Time field' }, ...options);
  chooser.addEventListener('change', () =>
    goTo(linkToChanged(question, { timeField: chooser.value, period: undefined })),
  );
  return chooser;
}

function later(epochMs: number, length: number, unit: string): number {
  if (unit in UNIT_MS) return epochMs + length * UNIT_MS[unit];
  const date = new Date(epochMs);
  return date.setUTCMonth(date.getUTCMonth() + (unit === 'y' ? 12 * length : length));
}
