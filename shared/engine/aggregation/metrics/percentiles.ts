import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Aggregation, Definition } from '../aggregation.js';
import { readNested, readNumbers } from '../options.js';
import { Double, FIGURE, type Result } from '../result.js';
import { readValueOptions } from '../values/value-options.js';
import { type Formatter, formatterOf, leadingSchema, type ValueSchema } from '../values/value-schema.js';
import { showValue } from './single-value.js';
import { type Distribution, distributionCollector, type SketchMethod, type Weighted } from './sketches/distribution.js';
import { hdrHistogram } from './sketches/hdr-histogram.js';
import { tDigest } from './sketches/t-digest.js';

const DEFAULT_PERCENTS = [1, 5, 25, 50, 75, 95, 99];

type PercentilesAggregation = Aggregation<Weighted, ValueSchema>;

export function parsePercentiles(definition: Definition): PercentilesAggregation {
  const percents = readPercents(definition.options).sort((a, b) => a - b);
  return parseQuestions(percents, (distribution, percent) => distribution.quantile(percent / 100), definition);
}

export function parsePercentileRanks(definition: Definition): PercentilesAggregation {
  const { options } = definition;
  const values = (readNumbers(options, 'values') ?? options.missing('values')).sort((a, b) => a - b);
  return parseQuestions(values, (distribution, value) => 100 * distribution.shareBelow(value), definition);
}

export function readPercents(options: ObjectReader): number[] {
  const percents = readNumbers(options, 'percents') ?? [...DEFAULT_PERCENTS];
  const wrong = percents.find((percent) => percent < 0 || percent > 100);
  if (wrong !== undefined) throw options.error(`percent must be in [0,100], got [${encodeDouble(wrong)}]`);
  return percents;
}

export function showAnswers(
  keys: readonly number[],
  answer: (key: number) => number,
  keyed: boolean,
  format: Formatter | undefined,
): Result {
  const answers = keys.map((key) => ({ key: new Double(key), ...showValue(answer(key), format) }));
  const members = answers.flatMap(({ key, value, value_as_string }: Result) => {
    const name = encodeDouble((key as Double).value);
    return [[name, value] as const, [`${name}_as_string`, value_as_string] as const];
  });
  return {
    values: keyed ? Object.fromEntries(members) : answers,
    [FIGURE]: (name) => (isNumber(name) ? answer(Number(name)) : undefined),
  };
}

function parseQuestions(
  keys: readonly number[],
  answer: (distribution: Distribution, key: number) => number,
  { name, options }: Definition,
): PercentilesAggregation {
  const values = readValueOptions(options);
  const keyed = options.boolean('keyed') ?? true;
  const method = readMethod(options, name);
  return {
    collector: (context) => distributionCollector(values, method, context),
    reducer(schemas) {
      const format = formatterOf(leadingSchema(schemas), values);
      return {
        resultType: `${method.name}_${options.name}`,
        reduce(partials) {
          const distribution = method.join(partials);
          return showAnswers(keys, (key) => answer(distribution, key), keyed, format);
        },
      };
    },
    metric: (key = '') =>
      isNumber(key) ? { read: (partials) => answer(method.join(partials), Number(key)) } : undefined,
  };
}

function readMethod(options: ObjectReader, name: string): SketchMethod {
  const [hdr, tdigest] = [options.object('hdr'), options.object('tdigest')];
  if (hdr && tdigest) throw options.error('Only one percentiles method should be declared.');
  if (hdr !== undefined) {
    const key = 'number_of_significant_value_digits';
    const digits = readNested('hdr', hdr, (own) => own.integer(key) ?? (key in hdr ? own.missing(key) : 3));
    if (digits >= 0 && digits <= 5) return hdrHistogram(digits);
    throw illegalArgument(`[numberOfSignificantValueDigits] must be between 0 and 5: [${name}]`);
  }
  const compression = readNested('tdigest', tdigest ?? {}, (own) => own.number('compression') ?? 100);
  if (compression >= 0) return tDigest(compression);
  throw illegalArgument(
    `[compression] must be greater than or equal to 0. Found [${encodeDouble(compression)}] in [${name}]`,
  );
}

function isNumber(text: string): boolean {
  return text.trim() !== '' && Number.isFinite(Number(text));
}
