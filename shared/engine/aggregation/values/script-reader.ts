// A script either gives a document's values by itself, or, beside a field, turns each `_value` of that into another.
import { toPlain } from '#shared/script/values/convert.js';
import type { Value } from '#shared/script/values/value.js';
import { WINDOW_SHIFT } from '../../kernels/window.js';
import { fromBigInt, type Numeric, residualOf } from '../../numeric.js';
import { type Plain, type ScriptSpec, searchScript, toTexts } from '../../script/search-script.js';
import type { CollectContext } from '../aggregation.js';
import { cannotExecute } from '../errors.js';
import { termKeys } from '../keys/term-keys.js';
import type { TextKeys } from '../keys/text-keys.js';
import { computedReader, withoutColumn } from './derived-reader.js';
import { RowValues } from './row-values.js';
import { scoresIn } from './scores.js';
import type { ValueReader } from './value-reader.js';
import type { ValueSource } from './value-source.js';

/** Takes a result out of the script, as the values that a reader gives. */
type Convert = (result: Value) => Numeric[];

export function asNumbers(isWhole: boolean): Convert {
  const numberOf = (item: Plain): Numeric => {
    if (typeof item === 'bigint') return isWhole ? fromBigInt(item) : Number(item);
    if (typeof item === 'number' || typeof item === 'boolean') return isWhole ? Math.trunc(Number(item)) : Number(item);
    throw cannotExecute(`Unsupported script value [${String(item)}], expected a number, date, or boolean`);
  };
  return (result) => {
    const plain = toPlain(result);
    const items: readonly Plain[] = Array.isArray(plain) ? plain : [plain];
    return items.filter((item) => item !== null && !Number.isNaN(item)).map(numberOf);
  };
}

export function asIdsOf(keys: TextKeys): Convert {
  return (result) => toTexts(result).map((text) => keys.idOf(text));
}

export function scriptReader(
  spec: ScriptSpec,
  field: ValueSource | undefined,
  convert: Convert,
  missing: Numeric | undefined,
  context: CollectContext,
): ValueReader {
  const script = searchScript(spec, context.shard);
  const inputs = field && inputsFrom(field, context);
  const reader = computedReader(context, (leaf) => {
    const run = script.forLeaf(leaf, convert);
    const scoreOf = script.uses('_score') ? scoresIn(leaf, context) : undefined;
    return ({ window, docs }, row, out) => {
      const doc = (window << WINDOW_SHIFT) + docs[row];
      const _score = scoreOf?.(doc);
      const values = inputs?.of(row).flatMap((_value) => run(doc, { _value, _score })) ?? run(doc, { _score });
      if (values.length === 0 && missing !== undefined) values.push(missing);
      if (values.length > 1) values.sort((a, b) => (a < b ? -1 : Number(a > b)));
      for (const value of values) out.add(Number(value), residualOf(value));
    };
  });
  return withoutColumn((leaf, collect) => {
    const [load, read] = [inputs?.column.forLeaf(leaf), reader.forLeaf(leaf, collect)];
    return (block) => {
      load?.(block);
      read(block);
    };
  });
}

function inputsFrom(field: ValueSource, context: CollectContext): { column: RowValues; of(row: number): Plain[] } {
  const keys = field.terms && termKeys(field, context);
  const column = new RowValues(field.reader, context, keys);
  const plainOf = (value: number): Plain => (keys ? field.terms?.display(keys.termOf(value) as Buffer) : value);
  return {
    column,
    of: (row) => Array.from(column.values.subarray(column.starts[row], column.starts[row + 1]), plainOf),
  };
}
