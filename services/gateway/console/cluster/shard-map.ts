import { bar } from '../page/bar.js';
import { element } from '../page/dom.js';
import { counted, formatBytes, formatCount } from '../page/format.js';
import { linkTo } from '../page/place.js';
import type { CopyRow, Figure, NodeRow, Survey } from './survey.js';

/** As many as the style sheet has. */
const COLOURS = 8;
const COPIES_PER_NODE_MAX = 1000;

/** A card for each node, with a square for each shard copy on it. */
export function shardMap({ nodes, copies }: Survey): HTMLElement[] {
  const indices = [...new Set(copies.map((copy) => copy.index))];
  const colours = new Map(indices.map((index, place) => [index, `colour-${place % COLOURS}`]));
  const copiesOn = (nodeId: string | null): CopyRow[] => copies.filter((copy) => copy.id === nodeId);
  const holdsData = (node: NodeRow): boolean => rolesOf(node).includes('data');

  const holders = nodes.filter(holdsData).map((node) => nodeCard(node, indexRows(copiesOn(node.id), colours)));
  const unassigned = copiesOn(null);
  if (unassigned.length > 0) holders.push(unassignedCard(indexRows(unassigned, colours)));
  const others = nodes.filter((node) => !holdsData(node)).map((node) => nodeCard(node));
  return [
    element('div', { class: 'cards holders' }, ...holders),
    element('div', { class: 'cards' }, ...others),
    legend(),
  ];
}

function rolesOf(node: NodeRow): string[] {
  return node['node.roles'].split(',');
}

function nodeCard(node: NodeRow, shards?: HTMLElement): HTMLElement {
  const roles = rolesOf(node).map((role) =>
    role === 'master' && node.master === '*'
      ? element('li', { class: 'elected' }, '★ elected master')
      : element('li', {}, role),
  );
  const gauges = [
    gauge('CPU', node.cpu),
    gauge('Heap', node['heap.percent']),
    gauge('Disk', node['disk.used_percent']),
  ];
  return element(
    'section',
    { class: 'panel node', 'aria-label': node.name },
    element('div', { class: 'heading' }, element('h3', {}, node.name), element('small', {}, `${node.ip}:${node.port}`)),
    element('ul', { class: 'roles' }, ...roles),
    node.cpu === null
      ? element('p', { class: 'red' }, 'Not answering')
      : element('div', { class: 'gauges' }, ...gauges),
    shards,
  );
}

function unassignedCard(shards: HTMLElement): HTMLElement {
  const why = linkTo('requests', { text: 'GET /_cluster/allocation/explain' });
  const heading = element(
    'div',
    { class: 'heading' },
    element('h3', {}, 'Unassigned'),
    element('a', { href: why }, 'Why?'),
  );
  return element('section', { class: 'panel node homeless', 'aria-label': 'Unassigned' }, heading, shards);
}

function gauge(label: string, percent: Figure): HTMLElement {
  const caption = element('small', {}, `${label} ${formatCount(Number(percent))}%`);
  return element('div', {}, caption, bar(Number(percent) / 100));
}

function indexRows(copies: readonly CopyRow[], colours: ReadonlyMap<string, string>): HTMLElement {
  const rows = new Map<string, HTMLElement>();
  const list = element('div', { class: 'shards' });
  for (const copy of copies.slice(0, COPIES_PER_NODE_MAX)) {
    const { index } = copy;
    const row = rows.get(index) ?? element('div', { class: colours.get(index) });
    if (!rows.has(index)) list.append(element('a', { href: linkTo('search', { index }), title: index }, index), row);
    rows.set(index, row);
    row.append(square(copy));
  }
  if (copies.length === 0) list.append(element('small', {}, 'No shards'));
  const hidden = copies.length - COPIES_PER_NODE_MAX;
  if (hidden > 0) list.append(element('small', {}, `and ${formatCount(hidden)} more`));
  return list;
}

function square(copy: CopyRow): HTMLElement {
  const kind = copy.prirep === 'p' ? 'primary' : 'replica';
  const state = copy.state.toLowerCase();
  const contents = copy.docs && `${counted(Number(copy.docs), 'document')}, ${formatBytes(Number(copy.store))}`;
  const lines = [`${copy.index} ${copy.shard}: ${kind}, ${state}`, contents, copy['unassigned.reason']];
  return element('span', { class: `copy ${kind} ${state}`, title: lines.filter(Boolean).join('\n') }, copy.shard);
}

function legend(): HTMLElement {
  const entries = Object.entries({
    primary: 'primary',
    replica: 'replica',
    'replica initializing': 'recovering or moving',
    'replica unassigned': 'unassigned',
  });
  const keys = entries.map(([look, meaning]) => element('li', {}, element('i', { class: `copy ${look}` }), meaning));
  return element('ul', { class: 'legend colour-0' }, ...keys);
}
