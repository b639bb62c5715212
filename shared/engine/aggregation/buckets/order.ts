import { parsingError } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import type { Definition, Metric } from '../aggregation.js';
import { cannotExecute } from '../errors.js';
import type { AggregationGroup } from '../group.js';

/** A number of one sub-aggregation. */
interface ChildMetric {
  readonly child: number;
  readonly metric: Metric;
}

export interface Criterion {
  readonly by: '_key' | '_count' | ChildMetric;
  readonly descending: boolean;
}

/** The last criterion is the key, so no two buckets tie. */
export type BucketOrder = readonly Criterion[];

/** What an order needs to know of buckets, whether they are a shard's or the coordinator's. */
export interface BucketView<Bucket> {
  compareKeys(a: Bucket, b: Bucket): number;
  docCount(bucket: Bucket): number;
  partialsOf(bucket: Bucket, child: number): readonly unknown[];
}

export type Comparator<Item> = (a: Item, b: Item) => number;

export const KEY_ASCENDING: Criterion = { by: '_key', descending: false };
export const COUNT_DESCENDING: Criterion = { by: '_count', descending: true };

const KEY_NAMES = ['_key', '_term', '_time'];

export function readOrder({ options, children }: Definition, fallback: Criterion): BucketOrder {
  const given = options.list('order').flatMap((item) => readCriteria(item, children));
  const order = given.length === 0 ? [fallback] : given;
  return order.at(-1)?.by === '_key' ? order : [...order, KEY_ASCENDING];
}

export function isFullestFirst([{ by, descending }]: BucketOrder): boolean {
  return by === '_count' && descending;
}

export function comparatorOf<Bucket>(order: BucketOrder, view: BucketView<Bucket>): Comparator<Bucket> {
  const comparators = order.map((criterion) => comparatorBy(criterion, view));
  return comparators.reduceRight((tieBreak, compare) => (a, b) => compare(a, b) || tieBreak(a, b));
}

/** The `count` least items, in order. */
export function leastOf<Item>(items: readonly Item[], count: number, compare: Comparator<Item>): Item[] {
  let least: Item[] = [];
  let threshold: Item | undefined;
  for (const item of items) {
    if (threshold !== undefined && compare(item, threshold) > 0) continue;
    if (least.push(item) < 2 * count) continue;
    least = least.sort(compare).slice(0, count);
    threshold = least[count - 1];
  }
  return least.sort(compare).slice(0, count);
}

function comparatorBy<Bucket>({ by, descending }: Criterion, view: BucketView<Bucket>): Comparator<Bucket> {
  const sign = descending ? -1 : 1;
  if (by === '_key') return (a, b) => sign * view.compareKeys(a, b);
  if (by === '_count') return (a, b) => sign * (view.docCount(a) - view.docCount(b));
  return (a, b) => {
    const x = by.metric.read(view.partialsOf(a, by.child));
    const y = by.metric.read(view.partialsOf(b, by.child));
    // The average of nothing comes last in either direction.
    if (Number.isNaN(x) || Number.isNaN(y)) return Number(Number.isNaN(x)) - Number(Number.isNaN(y));
    return x === y ? 0 : sign * (x - y);
  };
}

function readCriteria(item: Json, children: AggregationGroup): Criterion[] {
  const entries = isObject(item) ? Object.entries(item) : [];
  if (entries.length === 0) throw parsingError('Must specify at least one field for [order]');
  return entries.map(([path, direction]) => {
    const lowered = typeof direction === 'string' ? direction.toLowerCase() : undefined;
    if (lowered !== 'asc' && lowered !== 'desc') throw parsingError(`Unknown order direction [${String(direction)}]`);
    const descending = lowered === 'desc';
    if (KEY_NAMES.includes(path)) return { by: '_key', descending };
    return { by: path === '_count' ? path : findMetric(path, children), descending };
  });
}

/** A path is `name`, `name.metric` or `name[metric]`. */
function findMetric(path: string, { members }: AggregationGroup): ChildMetric {
  const isName = members.some((member) => member.name === path);
  const parts = isName ? null : (/^([^[]*)\[(.*)\]$/s.exec(path) ?? /^(.*)\.([^.]*)$/s.exec(path));
  const [name, figure] = parts === null ? [path, undefined] : [parts[1], parts[2]];
  const invalid = (problem: string): Error => cannotExecute(`Invalid aggregation order path [${path}]. ${problem}`);

  const child = members.findIndex((member) => member.name === name);
  if (child < 0) throw invalid(`There is no sub-aggregation [${name}]`);
  const { aggregation, type } = members[child];
  if (aggregation.metric === undefined) throw invalid(`Buckets can only be sorted by a metric, not by [${type}]`);
  const metric = aggregation.metric(figure);
  if (metric !== undefined) return { child, metric };
  throw invalid(figure === undefined ? `Name one metric of [${name}]` : `Unknown metric name [${figure}] on [${name}]`);
}
