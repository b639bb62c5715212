import { bar } from '../page/bar.js';
import { type Child, element } from '../page/dom.js';
import { formatBytes, formatCount, formatInstant } from '../page/format.js';
import { live } from '../page/live.js';
import { emptyNotice } from '../page/notices.js';
import { linkTo, type View } from '../page/place.js';
import { ask } from '../page/rest.js';

const COLUMNS = 'index,health,status,pri,rep,docs.count,store.size,creation.date';
const HEADINGS = ['Index', 'Health', 'Shards', 'Replicas', 'Documents', 'Size', '', 'Created (UTC)', ''];

interface IndexRow {
  readonly index: string;
  readonly health: string;
  readonly status: 'open' | 'close';
  readonly pri: string;
  readonly rep: string;
  /** Null if no copy has reported. */
  readonly 'docs.count': string | null;
  readonly 'store.size': string | null;
  readonly 'creation.date': string;
}

export const indicesView: View = {
  name: 'indices',
  title: 'Indices',
  open: (_params, signal) =>
    live(signal, async () => {
      const path = `/_cat/indices?local=true&format=json&bytes=b&h=${COLUMNS}&s=index`;
      const indices = await ask<IndexRow[]>(path, signal);
      return [indices.length > 0 ? table(indices) : noIndices()];
    }),
};

function noIndices(): HTMLElement {
  const text = 'PUT /stars/_doc/1?refresh\n{ "name": "Alcyone", "magnitude": 2.87 }';
  return emptyNotice(
    'There are no indices. ',
    element('a', { href: linkTo('requests', { text }) }, 'Write a document'),
  );
}

function table(indices: readonly IndexRow[]): HTMLElement {
  const largest = Math.max(1, ...indices.map((row) => Number(row['store.size'])));
  const head = element('tr', {}, ...HEADINGS.map((heading) => element('th', {}, heading)));
  const rows = indices.map((row) => element('tr', {}, ...cellsOf(row, largest).map((cell) => element('td', {}, cell))));
  const parts = [element('thead', {}, head), element('tbody', {}, ...rows)];
  return element('div', { class: 'panel indices' }, element('table', {}, ...parts));
}

function cellsOf(row: IndexRow, largestBytes: number): Child[] {
  const { index, 'docs.count': documents, 'store.size': bytes } = row;
  const health = row.status === 'close' ? 'closed' : row.health;
  return [
    element('a', { href: linkTo('search', { index }) }, index),
    element('span', { class: `health ${health}` }, health),
    row.pri,
    row.rep,
    documents === null ? '–' : formatCount(Number(documents)),
    bytes === null ? '–' : formatBytes(Number(bytes)),
    bar(Number(bytes) / largestBytes),
    formatInstant(Number(row['creation.date'])).slice(0, 'yyyy-mm-dd hh:mm'.length),
    element('a', { href: linkTo('requests', { text: `GET /${encodeURIComponent(index)}` }) }, 'Mapping and settings'),
  ];
}
