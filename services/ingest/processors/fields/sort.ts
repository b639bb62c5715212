import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { type ProcessorFactory, replacingField } from '../../pipeline/processor.js';
import { copyOf, expectList, isNumeric, javaTypeOf } from '../../pipeline/values.js';

export const sort: ProcessorFactory = (options) => {
  const sign = options.choice('order', ['asc', 'desc'], 'asc') === 'asc' ? 1 : -1;
  return replacingField(options, (value, field) =>
    copyOf(expectList(field, value).toSorted((a, b) => sign * compare(a, b))),
  );
};

function compare(a: Json, b: Json): number {
  if (isNumeric(a) && isNumeric(b)) return order(exactly(String(a)), exactly(String(b)));
  if (typeof a === 'string' && typeof b === 'string') return order(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  throw illegalArgument(`values of type [${javaTypeOf(a)}] and [${javaTypeOf(b)}] cannot be sorted together`);
}

function exactly(spelling: string): number | bigint {
  return /^-?\d{16,20}$/.test(spelling) ? BigInt(spelling) : Number(spelling);
}

function order<Value>(a: Value, b: Value): number {
  return a < b ? -1 : Number(a > b);
}
