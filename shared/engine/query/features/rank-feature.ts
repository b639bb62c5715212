import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { keyedRange } from '../../mapping/types/keyed-terms.js';
import { type FeatureField, featureOf, isFeature } from '../../mapping/types/rank-feature.js';
import type { Segment } from '../../segment/segment.js';
import type { SearchableShard } from '../context.js';
import { objectQuery } from '../parser.js';
import { NOTHING, withBoost } from '../query.js';
import { FeatureMatcher } from './feature-matcher.js';

/** From a feature to a score before the boost. It never falls. */
type Curve = (feature: number) => number;
type CurveReader = (options: ObjectReader) => (field: FeatureField, shard: SearchableShard) => Curve;

const CURVES = new Map<string, CurveReader>([
  ['saturation', saturation],
  ['log', logarithm],
  ['sigmoid', sigmoid],
  ['linear', () => () => (feature) => feature],
]);

export const rankFeature = objectQuery((options, { context: { shard }, boost }) => {
  const name = options.string('field') ?? options.missing('field');
  const curveFor = readCurve(options);
  const field = shard.mapping.field(name);
  if (field === undefined) return NOTHING;
  if (!isFeature(field)) {
    const allowed = '[rank_feature] query only works on [rank_feature] fields and features of [rank_features] fields';
    throw illegalArgument(`${allowed}, not [${field.type}]`);
  }
  const curve = curveFor(field, shard);
  return {
    describe: () => withBoost(`FeatureQuery(feature=${name})`, boost),
    matcher({ segment }) {
      const column = segment.column(field.name);
      const { min, max, codeOf } = codesIn(segment, field);
      if (column === undefined || min > max) return undefined;
      const scoreOf = (value: number): number => boost * curve(featureOf(codeOf(value)));
      return new FeatureMatcher(column, {
        min,
        max,
        score: ({ values }, i) => scoreOf(values[i]),
        bound: (_, top) => scoreOf(top),
      });
    },
  };
});

function readCurve(options: ObjectReader): ReturnType<CurveReader> {
  const [type = 'saturation', other] = [...CURVES.keys()].filter((key) => options.object(key) !== undefined);
  if (other !== undefined) throw illegalArgument('Can only specify one of [log], [saturation], [sigmoid] and [linear]');
  const reader = new ObjectReader(type, options.object(type) ?? {});
  const curveFor = CURVES.get(type)!(reader);
  reader.finish();
  return curveFor;
}

function saturation(options: ObjectReader): ReturnType<CurveReader> {
  const given = readPositive(options, 'pivot');
  return (field, shard) => {
    const pivot = given ?? typicalFeature(field, shard);
    return (feature) => Math.fround(1 - Math.fround(pivot / Math.fround(feature + pivot)));
  };
}

function logarithm(options: ObjectReader): ReturnType<CurveReader> {
  const factor = readPositive(options, 'scaling_factor') ?? options.missing('scaling_factor');
  if (factor < 1) throw illegalArgument(`[scaling_factor] must be at least 1, got [${factor}]`);
  return (field) => {
    if (field.raisesScore) return (feature) => Math.log(Math.fround(factor + feature));
    const problem = 'Cannot use the [log] function with a field that has a negative score impact';
    throw illegalArgument(`${problem} as it would trigger negative scores`);
  };
}

function sigmoid(options: ObjectReader): ReturnType<CurveReader> {
  const pivot = readPositive(options, 'pivot') ?? options.missing('pivot');
  const exponent = readPositive(options, 'exponent') ?? options.missing('exponent');
  return () => (feature) => 1 - 1 / ((feature / pivot) ** exponent + 1);
}

function readPositive(options: ObjectReader, key: string): number | undefined {
  const value = options.number(key);
  if (value === undefined || Math.fround(value) > 0) return value && Math.fround(value);
  throw illegalArgument(`[${key}] must be greater than 0, got [${value}]`);
}

/** The column values that belong to a feature, and the code that each stands for. */
interface Codes {
  readonly min: number;
  readonly max: number;
  codeOf(value: number): number;
}

function codesIn(segment: Segment, { name, key }: FeatureField): Codes {
  if (key === undefined) return { min: -Infinity, max: Infinity, codeOf: (code) => code };
  const codes: number[] = [];
  const min = forEachCode(segment, name, key, (code) => codes.push(code));
  return { min, max: min + codes.length - 1, codeOf: (rank) => codes[rank - min] };
}

/** Visits a key's terms, of which there are at most 2^16, and returns the rank of the first. */
function forEachCode(
  segment: Segment,
  field: string,
  key: string,
  visit: (code: number, docs: number) => void,
): number {
  const cursor = segment.terms(field)?.cursor();
  if (cursor === undefined) return 0;
  const { lower, upper } = keyedRange(key);
  cursor.seek(upper!);
  const end = cursor.rank;
  cursor.seek(lower!);
  const first = cursor.rank;
  for (; cursor.rank < end; cursor.next()) {
    visit((cursor.bytes[cursor.length - 2] << 8) | cursor.bytes[cursor.length - 1], cursor.docFrequency);
  }
  return first;
}

/** About the geometric mean of the shard's values, since a code is about a logarithm. */
function typicalFeature({ name, key }: FeatureField, shard: SearchableShard): number {
  let [sum, count] = [0, 0];
  const add = (code: number, docs: number): void => {
    sum += code * docs;
    count += docs;
  };
  for (const { segment } of shard.leaves) {
    shard.checkpoint();
    if (key !== undefined) forEachCode(segment, name, key, add);
    const column = key === undefined ? segment.column(name) : undefined;
    const cursor = column?.cursor(shard.workspace.values);
    for (let window = 0; column && cursor && window < column.windowCount; window++) {
      cursor.load(window);
      for (let i = column.valueCountIn(window) - 1; i >= 0; i--) add(cursor.values[i], 1);
    }
  }
  return count === 0 ? 1 : featureOf(Math.trunc(Math.fround(sum / count)));
}
