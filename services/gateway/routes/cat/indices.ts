import { HealthRequest, type IndexHealth } from '#proto/v1/cluster.js';
import { indexSettings } from '#shared/cluster/state.js';
import { formatInstant } from '../../reports/quantities.js';
import { figuresOf, type ShardFigures } from '../../reports/shard-figures.js';
import { groupBy, primariesOf } from '../../reports/shard-groups.js';
import { COLOURS, colourOf } from '../../reports/health.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { expandingTo, readIndexSelector } from '../../dialect/index-selector.js';
import { bytes, count, reading, text, type Column } from './column.js';
import { figureColumns } from './common-columns.js';
import { tableRoute } from './table.js';

interface Row extends IndexHealth {
  readonly uuid: string;
  readonly closed: boolean;
  readonly colour: string | undefined;
  readonly createdMs: number;
  /** Undefined if the index is closed, or no copy answered. */
  readonly total: ShardFigures | undefined;
  readonly primaries: ShardFigures | undefined;
}

const storeSize = bytes<ShardFigures>('store.size ss storeSize', 'size of the segments', (f) => f.store.size_in_bytes);
const SHOWN = 'health status index uuid pri rep docs.count docs.deleted store.size pri.store.size';

/** A figure of all the copies, and its `pri.` twin. */
function withPrimaries(column: Column<ShardFigures>): Column<Row>[] {
  const twin = {
    ...column,
    name: `pri.${column.name}`,
    aliases: [],
    description: `${column.description}, on primaries`,
  };
  return [reading(column, (row) => row.total), reading(twin, (row) => row.primaries)];
}

/** `?pri` shows the twin of each figure that is shown. */
function withTwins(names: string[]): string[] {
  const hasTwin = (name: string): boolean => [storeSize, ...figureColumns].some((column) => column.name === name);
  return names.flatMap((name) => (hasTwin(name) ? [name, `pri.${name}`] : [name]));
}

export const catIndices = tableRoute<Row>({
  endpoints: ['GET /_cat/indices', 'GET /_cat/indices/:index'],
  columns: [
    text('health h', 'green, yellow or red', (row) => row.colour),
    text('status s', 'whether the index is open', (row) => (row.closed ? 'close' : 'open')),
    text('index i idx', 'index name', (row) => row.index),
    text('uuid id', 'index uuid', (row) => row.uuid),
    count('pri p shards.primary shardsPrimary', 'shards', (row) => row.numberOfShards),
    count('rep r shards.replica shardsReplica', 'replicas of each shard', (row) => row.numberOfReplicas),
    count('docs.count dc docsCount', 'searchable documents', (row) => row.primaries?.docs.count),
    count('docs.deleted dd docsDeleted', 'deleted documents not merged away', (row) => row.primaries?.docs.deleted),
    text('creation.date cd', 'creation time, in milliseconds since 1970', (row) => row.createdMs),
    text('creation.date.string cds', 'creation time', (row) => formatInstant(row.createdMs)),
    ...[storeSize, ...figureColumns].flatMap(withPrimaries),
  ],
  shown: SHOWN,
  adjust: (names, params) => (params.boolean('pri') ? withTwins(names) : names),
  prepare(params) {
    const indices = expandingTo(['open', 'closed'], readIndexSelector(params));
    const freshness = readFreshness(params);
    const wanted = params.choice('health', COLOURS);

    return async (backend, call) => {
      const state = await freshState(backend, freshness, call);
      const stats = await backend.indices.stats({ indices }, call);
      const health = await backend.cluster.health(HealthRequest.create({ freshness, perIndex: true }), call);
      const selected = new Set(stats.indices);
      const copiesByIndex = groupBy(stats.shards, (copy) => copy.index);

      return health.indices.flatMap((indexHealth) => {
        const index = state.indices.get(indexHealth.index);
        const colour = indexHealth.copies && colourOf(indexHealth.copies.status);
        if (index === undefined || !selected.has(index.name) || (wanted !== undefined && colour !== wanted)) return [];
        const copies = index.closed ? undefined : copiesByIndex.get(index.name);
        return {
          ...indexHealth,
          uuid: index.uuid,
          closed: index.closed,
          colour,
          createdMs: Number(indexSettings(index).values.get('index.creation_date')),
          total: copies && figuresOf(copies),
          primaries: copies && figuresOf(primariesOf(copies)),
        };
      });
    };
  },
});
