import { type Child, element } from '../page/dom.js';
import { counted, formatBytes, formatCount } from '../page/format.js';
import { Rate } from './rate.js';
import type { Figure, Survey } from './survey.js';

/** The figures above the map. */
export class Tiles {
  private readonly queries = new Rate();
  private readonly writes = new Rate();

  draw({ health, nodes, copies }: Survey): HTMLElement {
    const primaries = copies.filter((copy) => copy.prirep === 'p');
    const documents = sum(primaries.map((copy) => copy.docs));
    const bytes = sum(copies.map((copy) => copy.store));
    const leader = nodes.find((node) => node.master === '*');
    const status = element('span', { class: `health ${health.status}` }, health.status);
    this.queries.read(sum(nodes.map((node) => node['search.query_total'])));
    this.writes.read(sum(primaries.map((copy) => copy['indexing.index_total'])));
    return element(
      'div',
      { class: 'tiles' },
      tile('Health', status, health.cluster_name),
      tile('Nodes', formatCount(nodes.length), leader ? `led by ${leader.name}` : 'no elected master'),
      tile('Shard copies', formatCount(health.active_shards), `${formatCount(health.unassigned_shards)} unassigned`),
      tile('Documents', formatCount(documents), `${formatBytes(bytes)} in ${counted(primaries.length, 'shard')}`),
      rateTile('Shard queries a second', this.queries),
      rateTile('Writes a second', this.writes),
    );
  }
}

function tile(label: string, value: Child, detail: Child): HTMLElement {
  const parts = [element('h2', {}, label), element('strong', {}, value), element('small', {}, detail)];
  return element('section', { class: 'panel tile' }, ...parts);
}

function rateTile(label: string, rate: Rate): HTMLElement {
  return tile(label, rate.perSecond === undefined ? '–' : formatCount(rate.perSecond), rate.sparkline());
}

function sum(figures: readonly Figure[]): number {
  return figures.reduce((total, figure) => total + Number(figure), 0);
}
