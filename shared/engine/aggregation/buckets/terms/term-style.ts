import type { Numeric } from '../../../numeric.js';
import { cannotExecute } from '../../errors.js';
import { longOf, type PortableNumber } from '../../portable.js';
import { Double, type Result } from '../../result.js';
import type { ValueOptions } from '../../values/value-options.js';
import { formatterOf, leadingSchema, type ValueSchema } from '../../values/value-schema.js';

export type Term = Numeric | string;

/** How the coordinator joins, orders and shows the terms that shards sent. */
export interface TermStyle {
  /** What `typed_keys` shows. */
  readonly type: string;
  /** Equal for the same term from any shard. */
  termOf(key: PortableNumber): Term;
  compare(a: Term, b: Term): number;
  /** The `key` of a bucket, and perhaps its `key_as_string`. */
  show(term: Term, label: string | undefined): Result;
}

/** Terms that are strings, longs or doubles. */
type TermsType = 'sterms' | 'lterms' | 'dterms';

export function compareTerms(a: Term, b: Term): number {
  return a < b ? -1 : Number(a > b);
}

export function termStyle(schemas: readonly ValueSchema[], values: ValueOptions, name: string): TermStyle {
  const type = commonType(schemas, values, name);
  const format = formatterOf(leadingSchema(schemas), values);
  return {
    type,
    termOf(key) {
      if (type === 'sterms') return key;
      return type === 'lterms' ? longOf(key) : Number(key);
    },
    compare: compareTerms,
    show: (term, label) => ({
      key: label ?? (type === 'dterms' ? new Double(Number(term)) : term),
      key_as_string: typeof term === 'string' ? undefined : format?.(term),
    }),
  };
}

/** Longs join doubles as doubles. Strings join no numbers. */
function commonType(schemas: readonly ValueSchema[], values: ValueOptions, name: string): TermsType {
  // An index that lacks the field has a term only by `missing`.
  const withTerms = schemas.filter((schema) => schema.isMapped || values.missing !== undefined);
  const types = new Set((withTerms.length > 0 ? withTerms : schemas).map(typeOf));
  if (!types.has('sterms')) return types.has('dterms') ? 'dterms' : 'lterms';
  if (types.size === 1) return 'sterms';
  throw cannotExecute(
    `Merging/Reducing the aggregations failed when computing the agg [${name}]: ` +
      `[${values.field}] holds strings in one index and numbers in another. Where it is not mapped, set [value_type]`,
  );
}

function typeOf({ kind, hasFractions }: ValueSchema): TermsType {
  if (kind === 'text' || kind === 'address') return 'sterms';
  return kind === 'real' || hasFractions ? 'dterms' : 'lterms';
}
