// A histogram of a range field counts a document in every bucket that one of its ranges touches.
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { WINDOW_DOCS } from '../../../kernels/window.js';
import { isRangeField } from '../../../mapping/types/ranges/range.js';
import type { Numeric } from '../../../numeric.js';
import { DocumentValues } from '../../../segment/columns/document-values.js';
import type { CollectContext } from '../../aggregation.js';
import { computedReader } from '../../values/derived-reader.js';
import type { NumberSource } from '../../values/value-source.js';
import type { Axis } from './axis.js';

const BUCKETS_PER_RANGE_MAX = 65_535;

/** Gives one value within each such bucket. Undefined unless the field holds ranges of numbers or dates. */
export function rangeSource(axis: Axis, context: CollectContext): NumberSource | undefined {
  const { shard } = context;
  const { field: name, format, timeZone, missing } = axis.values;
  const field = name === undefined ? undefined : shard.mapping.field(name);
  if (field === undefined || !isRangeField(field) || field.ends === undefined) return undefined;
  if (missing !== undefined) throw illegalArgument(`[missing] is not supported on the range field [${name}]`);
  const { codec, read } = field.ends;

  const reader = computedReader(context, ({ segment }) => {
    const { min = -Infinity, max = Infinity } = axis.limits(source).hard;
    const terms = segment.terms(field.name);
    const ranges = new DocumentValues(segment.column(field.name)?.cursor());
    return (block, row, out) => {
      const count = ranges.load(block.window * WINDOW_DOCS + block.docs[row]);
      // A document's ranges come in the order of their lower ends, so an overlap lies at or below the last key given.
      let given = -Infinity;
      for (let i = 0; terms !== undefined && i < count; i++) {
        shard.checkpoint();
        const [lower, upper] = read(terms.termAt(ranges.at(i)));
        const [from, to] = [Math.max(lower, min), Math.min(upper, max)];
        for (const key of keysBetween(from, to, axis)) if (key > given) out.add(axis.valueIn((given = key)));
      }
    };
  });
  const parse = (value: JsonScalar): Numeric => codec.parse(value, { nowMs: shard.nowMs, format, timeZone });
  const schema = { kind: codec.kind, isMapped: true, pattern: codec.pattern };
  const source: NumberSource = { schema, column: undefined, reader, missing: undefined, parse };
  return source;
}

function keysBetween(from: number, to: number, axis: Axis): number[] {
  const refuse = (): never => {
    throw illegalArgument(
      `a range touches more than [${BUCKETS_PER_RANGE_MAX}] buckets: narrow them with [hard_bounds]`,
    );
  };
  if (!Number.isFinite(to - from)) refuse();
  const keys: number[] = [];
  for (let key = axis.keyOf(from), last = axis.keyOf(to); key <= last; key = axis.next(key)) {
    if (keys.push(key) > BUCKETS_PER_RANGE_MAX) refuse();
  }
  return keys;
}
