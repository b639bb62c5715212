import type { Numeric } from '../../../numeric.js';
import type { CollectContext } from '../../aggregation.js';
import type { TermKeys } from '../../keys/keys.js';
import { termKeys } from '../../keys/term-keys.js';
import { type PortableNumber, toPortable } from '../../portable.js';
import type { ValueReader } from '../../values/value-reader.js';
import type { ValueSchema } from '../../values/value-schema.js';
import type { ValueSource } from '../../values/value-source.js';
import type { KeyFilter } from '../row-sieve.js';
import type { TermFilter } from './term-selection.js';

/** A string's `key` has a character for each of its bytes, so that it sorts as they do. Its `label` is what users see. */
export type SentTerm = readonly [key: PortableNumber, label?: string];

/** What one shard groups its documents by. */
export interface ShardTerms<Schema = ValueSchema> {
  readonly schema: Schema;
  readonly reader: ValueReader;
  readonly keys: Omit<TermKeys, 'termOf'>;
  readonly accepts: KeyFilter | undefined;
  describe(id: number): SentTerm;
}

export function shardTerms(source: ValueSource, context: CollectContext, filter?: TermFilter): ShardTerms {
  const keys = termKeys(source, context);
  return {
    schema: source.schema,
    reader: source.reader,
    keys,
    accepts: filter && ((id) => filter(keys.termOf(id))),
    describe: (id) => sentTerm(keys.termOf(id), source),
  };
}

export function sentTerm(term: Buffer | Numeric, source: ValueSource): SentTerm {
  return typeof term === 'object' ? [term.toString('latin1'), source.terms?.display(term)] : [toPortable(term)];
}
