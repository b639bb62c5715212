import { parsingError } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import type { Definition, Metric } from '../aggregation.js';
import { cannotExecute } from '../errors.js';
import { type AggregationGroup, ofMember } from '../group.js';
import { splitFigure } from '../path.js';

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
  // Reading a sketch is slow, so each bucket is read once.
  const known = new Map<Bucket, number>();
  const valueOf = (bucket: Bucket): number => {
    let value = known.get(bucket);
    if (value === undefined) known.set(bucket, (value = by.metric.read(view.partialsOf(bucket, by.child))));
    return value;
  };
  return (a, b) => {
    const [x, y] = [valueOf(a), valueOf(b)];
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

/** A path is `name`, `name.metric` or `name[metric]`, after any number of single buckets: `bucket>name`. */
function findMetric(path: string, { members }: AggregationGroup, steps = path.split('>')): ChildMetric {
  const [step, ...rest] = steps;
  const isName = rest.length > 0 || members.some((member) => member.name === step);
  const [name, figure] = isName ? [step, undefined] : splitFigure(step);
  const invalid = (problem: string): Error => cannotExecute(`Invalid aggregation order path [${path}]. ${problem}`);

  const child = members.findIndex((member) => member.name === name);
  if (child < 0) throw invalid(`There is no sub-aggregation [${name}], or it is a pipeline`);
  const { aggregation, type } = members[child];
  if (rest.length > 0) {
    const { children, childrenOf } = aggregation;
    if (!children || !childrenOf) throw invalid(`A path can only lead through a single bucket, not through [${type}]`);
    const inner = findMetric(path, children, rest);
    return {
      child,
      metric: { read: (partials) => inner.metric.read(ofMember(partials.map(childrenOf), inner.child)) },
    };
  }
  if (aggregation.metric === undefined) throw invalid(`Buckets can only be sorted by a metric, not by [${type}]`);
  const metric = aggregation.metric(figure);
  if (metric !== undefined) return { child, metric };
  throw invalid(figure === undefined ? `Name one metric of [${name}]` : `Unknown metric name [${figure}] on [${name}]`);
}
