// The `include` and `exclude` of a terms aggregation.
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, isScalar, type Json, type JsonScalar } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { regexpAutomaton } from '../../../automaton/regexp.js';
import type { Numeric } from '../../../numeric.js';
import { cannotExecute, invalidOption } from '../../errors.js';
import { readAtLeast } from '../../options.js';
import type { ValueSource } from '../../values/value-source.js';
import { partitionOf } from './partition.js';

const PATTERN_LENGTH_MAX = 1000;

type Clause =
  | { readonly kind: 'pattern'; readonly pattern: string }
  | { readonly kind: 'values'; readonly values: readonly JsonScalar[] }
  | { readonly kind: 'partition'; readonly partition: number; readonly partitions: number };

export interface TermSelection {
  readonly include: Clause | undefined;
  readonly exclude: Clause | undefined;
}

export type TermFilter = (term: Buffer | Numeric) => boolean;

export function readTermSelection(options: ObjectReader): TermSelection {
  const [include, exclude] = [readClause(options, 'include'), readClause(options, 'exclude')];
  if (exclude?.kind === 'partition') throw options.error('[exclude] takes a pattern or a list of values');
  if (include?.kind === 'partition' && exclude !== undefined) {
    throw options.error('Cannot specify any excludes when using a partition-based include');
  }
  return { include, exclude };
}

/** Undefined if every term is wanted. `name` is the aggregation's. */
export function termFilter(selection: TermSelection, source: ValueSource, name: string): TermFilter | undefined {
  const includes = selection.include && matcherOf(selection.include, source, name);
  const excludes = selection.exclude && matcherOf(selection.exclude, source, name);
  if (excludes === undefined) return includes;
  return (term) => (includes?.(term) ?? true) && !excludes(term);
}

function readClause(options: ObjectReader, key: string): Clause | undefined {
  const value = options.value(key);
  if (value === undefined) return undefined;
  if (typeof value === 'string') return { kind: 'pattern', pattern: value };
  if (isObject(value)) return readPartition(value, key);
  if (Array.isArray(value) && value.every(isScalar)) return { kind: 'values', values: value };
  throw options.error(`[${key}] takes a pattern or a list of values`);
}

function readPartition(body: Json, key: string): Clause {
  const reader = new ObjectReader(key, body, invalidOption);
  const partition = readAtLeast(reader, 'partition', 0) ?? reader.missing('partition');
  const partitions = readAtLeast(reader, 'num_partitions', 1) ?? reader.missing('num_partitions');
  reader.finish();
  if (partition >= partitions)
    throw reader.error(`[partition] must be less than [num_partitions], which is ${partitions}`);
  return { kind: 'partition', partition, partitions };
}

function matcherOf(clause: Clause, source: ValueSource, name: string): TermFilter {
  const { kind, isMapped } = source.schema;
  if (clause.kind === 'partition') {
    return (term) => partitionOf(term, kind === 'real', clause.partitions) === clause.partition;
  }
  if (clause.kind === 'values') {
    const values = new Set(clause.values.map((value) => setKeyOf(source.parse(value))));
    return (term) => values.has(setKeyOf(term));
  }
  if (kind !== 'text' && isMapped) {
    throw cannotExecute(
      `Aggregation [${name}] cannot support regular expression style include/exclude settings ` +
        'as they can only be applied to string fields. Use an array of values for include/exclude clauses',
    );
  }
  if (clause.pattern.length > PATTERN_LENGTH_MAX) {
    throw illegalArgument(`a regular expression may have at most [${PATTERN_LENGTH_MAX}] characters`);
  }
  const automaton = regexpAutomaton(clause.pattern);
  return (term) => automaton.matches(term.toString());
}

function setKeyOf(term: Buffer | Numeric): string | Numeric {
  return typeof term === 'object' ? term.toString('latin1') : term;
}
