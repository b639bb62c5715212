import type { Token } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { PhraseMatcher, type PhraseTerm } from '../matchers/phrase.js';
import { fieldQuery, type Scope } from '../parser.js';
import type { Query } from '../query.js';
import { termQuery } from '../term-level/term.js';
import { analyzedQuery } from './analyzed-text.js';

export const matchPhrase = fieldQuery('query', (name, options, scope) => {
  if ((options.integer('slop') ?? 0) !== 0) throw options.error('[slop] is not supported');
  return analyzedQuery(name, options, scope, (field, tokens) => phraseQuery(field, tokens, scope));
});

function phraseQuery(field: FieldType, tokens: readonly Token[], scope: Scope): Query {
  const { context, boost } = scope;
  if (tokens.length === 1) return termQuery(field, Buffer.from(tokens[0].term), scope);
  if (!field.terms?.shape.positions) {
    throw context.error(
      `failed to create query: field:[${field.name}] was indexed without position data; cannot run PhraseQuery`,
    );
  }
  const found = tokens.map(({ term }) => context.find(field.name, Buffer.from(term)));
  const bm25 = context.bm25(field.name);
  const idf = found.reduce((sum, { docFrequency }) => sum + bm25.idf(docFrequency), 0);
  return {
    matcher({ segment, ordinal }) {
      const terms = segment.terms(field.name);
      const phrase = found.flatMap(({ entries }, i): PhraseTerm[] => {
        const entry = entries[ordinal];
        return entry === undefined ? [] : [{ entry, offset: tokens[i].position }];
      });
      if (terms === undefined || phrase.length < tokens.length) return undefined;
      return new PhraseMatcher(terms, phrase, bm25, bm25.weight(idf, boost));
    },
  };
}
