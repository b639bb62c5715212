// Buckets where the values cluster. A shard cuts its values at their quantiles into many cells, and fills those in a
// second pass. The coordinator joins the nearest cells of all shards.
import type { Aggregation, CollectContext, Collector, Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import { numberKeys } from '../../keys/number-keys.js';
import { distributionCollector, sumOf } from '../../metrics/sketches/distribution.js';
import { tDigest } from '../../metrics/sketches/t-digest.js';
import { readAtLeast } from '../../options.js';
import { Recording } from '../../passes.js';
import { Double, type Result } from '../../result.js';
import { aside, derivedReader } from '../../values/derived-reader.js';
import { readValueOptions, type ValueOptions } from '../../values/value-options.js';
import { type Formatter, formatterOf, leadingSchema, type ValueSchema } from '../../values/value-schema.js';
import { numberSource } from '../../values/value-source.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { type Cell, centreOf, cluster } from './clustering.js';

const CELLS_A_BUCKET = 50;
const CELLS_MAX = 10_000;
const CELL_BYTES = 96;
const SKETCH = tDigest(200);

interface SentCell extends Cell {
  readonly docCount: number;
  readonly children: GroupPartial;
}

type Schema = readonly [ValueSchema, GroupSchema];

export function parseVariableWidthHistogram({ options, children }: Definition): Aggregation<SentCell[], Schema> {
  const values = readValueOptions(options);
  const target = readAtLeast(options, 'buckets', 1) ?? 10;
  const cellCount = readAtLeast(options, 'shard_size', 2) ?? Math.min(CELLS_A_BUCKET * target, CELLS_MAX);
  if (cellCount < target || cellCount > CELLS_MAX)
    throw options.error(`[buckets] must be at most [shard_size], and that at most [${CELLS_MAX}]`);
  return {
    children,
    collector: (context) => collector(values, cellCount, children, context),
    reducer(schemas, context) {
      const format = formatterOf(leadingSchema(schemas.map(([own]) => own)), values);
      const childSchemas = schemas.map(([, below]) => below);
      const reducer = children.reducer(childSchemas, context);
      return {
        reduce(partials) {
          const groups = cluster(partials.flat(), target);
          context.countBuckets(groups.length);
          const buckets = groups.map((cells) => ({
            ...showExtent(cells, format),
            doc_count: sumOf(cells.map((cell) => cell.docCount)),
            aggregations: reducer.reduce(cells.map((cell) => cell.children)),
          }));
          return { buckets };
        },
      };
    },
  };
}

function showExtent(cells: readonly Cell[], format: Formatter | undefined): Result {
  const { min, max, ...totals } = cells.reduce(joined);
  const key = centreOf(totals);
  return {
    min: new Double(min),
    min_as_string: format?.(min),
    key: new Double(key),
    key_as_string: format?.(key),
    max: new Double(max),
    max_as_string: format?.(max),
  };
}

function joined(a: Cell, b: Cell): Cell {
  return { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max), sum: a.sum + b.sum, count: a.count + b.count };
}

function collector(
  values: ValueOptions,
  cellCount: number,
  children: AggregationGroup,
  context: CollectContext,
): Collector<SentCell[], Schema> {
  const source = numberSource(values, 'real', aside(context));
  const sketches = distributionCollector(values, SKETCH, aside(context));
  const grids: Grid[] = [];
  const gridOf = (parent: number): Grid => {
    const distribution = SKETCH.join([sketches.partial(parent)]);
    const starts = new Set(Array.from({ length: cellCount }, (_, i) => distribution.quantile(i / cellCount)));
    context.memory.reserve(starts.size * CELL_BYTES);
    return new Grid([...starts]);
  };
  const reader = derivedReader(source.reader, context, () => (rows, index, out) => {
    const value = rows.values[index];
    if (Number.isFinite(value)) out.add((grids[out.bucket] ??= gridOf(out.bucket)).add(value));
  });
  // A replay's rows must hold while the buckets sift theirs.
  const recording = new Recording(aside(context));
  context.afterMatches(() => recording.replay((leaf) => buckets.forLeaf(leaf)));
  const keys = numberKeys({ ...source, reader }, context);
  const buckets = new KeyedBuckets({ reader, keys, accepts: undefined, children }, context);
  return {
    schema: [source.schema, buckets.children.schema],
    forLeaf(leaf) {
      const steps = [sketches.forLeaf(leaf), recording.forLeaf(leaf)];
      return (block) => steps.forEach((step) => step(block));
    },
    partial: (parent) =>
      buckets.under(parent).map((bucket) => ({
        ...grids[parent].cells[Number(keys.termOf(buckets.table.idOf(bucket)))],
        docCount: buckets.docCount(bucket),
        children: buckets.childPartials(bucket),
      })),
  };
}

/** The cells of one parent bucket. */
class Grid {
  readonly cells: Cell[];

  constructor(private readonly starts: readonly number[]) {
    this.cells = starts.map(() => ({ min: Infinity, max: -Infinity, sum: 0, count: 0 }));
  }

  /** Returns the place of the value's cell. */
  add(value: number): number {
    let [place, end] = [0, this.starts.length];
    while (end - place > 1) {
      const middle = (place + end) >>> 1;
      if (this.starts[middle] <= value) place = middle;
      else end = middle;
    }
    const cell = this.cells[place];
    cell.min = Math.min(cell.min, value);
    cell.max = Math.max(cell.max, value);
    cell.sum += value;
    cell.count++;
    return place;
  }
}
