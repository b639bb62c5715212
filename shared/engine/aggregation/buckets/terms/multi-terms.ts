import { illegalArgument } from '#shared/errors/common.js';
import type { CollectContext, Definition } from '../../aggregation.js';
import { TupleKeys } from '../../keys/tuple-keys.js';
import { readNested } from '../../options.js';
import { spell } from '../../pipelines/bucket-list.js';
import type { ResultValue } from '../../result.js';
import type { ValueSchema } from '../../values/value-schema.js';
import type { SentTerm, ShardTerms } from './shard-terms.js';
import type { Term, TermStyle } from './term-style.js';
import { readTermsRequest } from './terms-request.js';
import { readFieldTerms, type TermsAggregation, topTerms } from './terms.js';

export function parseMultiTerms(definition: Definition): TermsAggregation<ValueSchema[]> {
  const { options } = definition;
  const kinds = options
    .list('terms')
    .map((json) => readNested(options.name, json, (own) => readFieldTerms({ ...definition, options: own })));
  if (kinds.length < 2) {
    throw illegalArgument(
      `multi term aggregation must has at least 2 terms. Found [${kinds.length}] in [${definition.name}]`,
    );
  }
  return topTerms(readTermsRequest(definition), {
    bind: (context) =>
      combine(
        kinds.map((kind) => kind.bind(context)),
        context,
      ),
    style(schemas) {
      const ofParts = kinds.map((_, part) => schemas.map((schema) => schema[part]));
      const styles = kinds.map((kind, part) => kind.style(ofParts[part]));
      return combinedStyle(
        styles,
        ofParts.map((ofPart) => ofPart.some(({ kind }) => kind === 'boolean')),
      );
    },
  });
}

/** A combination is sent as the JSON of its terms. */
function combine(parts: readonly ShardTerms[], context: CollectContext): ShardTerms<ValueSchema[]> {
  const tuples = new TupleKeys(parts, context);
  const compare = (id: number, otherId: number): number => {
    const [a, b] = [tuples.tupleOf(id), tuples.tupleOf(otherId)];
    return parts.reduce((order, { keys }, i) => order || keys.compare(a[i], b[i]), 0);
  };
  const isAccepted = (id: number): boolean => tuples.tupleOf(id).every((own, i) => parts[i].accepts?.(own) ?? true);
  return {
    schema: parts.map(({ schema }) => schema),
    reader: tuples.reader,
    keys: {
      get limit() {
        return tuples.limit;
      },
      forLeaf: () => tuples.forLeaf(),
      compare,
    },
    accepts: parts.some(({ accepts }) => accepts !== undefined) ? isAccepted : undefined,
    describe: (id) => [JSON.stringify(Array.from(tuples.tupleOf(id), (own, i) => parts[i].describe(own)))],
  };
}

function combinedStyle(styles: readonly TermStyle[], isBoolean: readonly boolean[]): TermStyle {
  const partsOf = (term: Term): SentTerm[] => JSON.parse(term as string) as SentTerm[];
  const showPart = ([key, label]: SentTerm, i: number): ResultValue => {
    if (isBoolean[i]) return key === 1;
    const shown = styles[i].show(styles[i].termOf(key), label);
    return shown.key_as_string ?? shown.key!;
  };
  return {
    type: 'multi_terms',
    termOf: (key) => key,
    compare(term, other) {
      const [a, b] = [partsOf(term), partsOf(other)];
      return styles.reduce((order, { compare, termOf }, i) => order || compare(termOf(a[i][0]), termOf(b[i][0])), 0);
    },
    show(term) {
      const key = partsOf(term).map(showPart);
      return { key, key_as_string: key.map(spell).join('|') };
    },
  };
}
