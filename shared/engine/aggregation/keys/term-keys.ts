import type { CollectContext } from '../aggregation.js';
import type { ValueSource } from '../values/value-source.js';
import type { TermKeys } from './keys.js';
import { numberKeys } from './number-keys.js';
import { OrdinalKeys } from './ordinal-keys.js';

/** A key for each distinct value. */
export function termKeys(source: ValueSource, context: CollectContext): TermKeys {
  if (source.terms === undefined) return numberKeys(source, context);
  return source.keys ?? new OrdinalKeys(source, context.shard.leaves);
}
