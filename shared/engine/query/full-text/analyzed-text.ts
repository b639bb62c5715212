// What the queries that analyse their text have in common.
import { PleiadError } from '#shared/errors/error.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { checkClauseCount, CLAUSES_MAX } from '../compound/bool.js';
import type { Scope } from '../parser.js';
import { everything, NOTHING, type Query } from '../query.js';
import { valueQuery } from '../term-level/term.js';

/** Reads `query`, `analyzer`, `lenient` and `zero_terms_query`. `build` is given one token at least. */
export function analyzedQuery(
  name: string,
  options: ObjectReader,
  scope: Scope,
  build: (field: FieldType, tokens: Token[]) => Query,
): Query {
  const { context } = scope;
  const text = options.scalar('query') ?? options.missing('query');
  const analyzerName = options.string('analyzer');
  const isLenient = options.boolean('lenient') ?? false;
  const withoutTerms =
    options.choice('zero_terms_query', ['none', 'all']) === 'all' ? everything(scope.boost) : NOTHING;
  const chosen = analyzerName === undefined ? undefined : context.shard.mapping.analyzer(analyzerName);
  try {
    const field = context.field(name);
    const analyzer = field?.terms?.textual ? (chosen ?? field.terms.searchAnalyzer) : undefined;
    if (field === undefined || analyzer === undefined) return valueQuery(name, text, scope);
    const tokens = analyzer.tokens(text.toString(), CLAUSES_MAX + 1);
    checkClauseCount(tokens.length);
    return tokens.length === 0 ? withoutTerms : build(field, tokens);
  } catch (error) {
    if (isLenient && error instanceof PleiadError && error.status === 400) return NOTHING;
    throw error;
  }
}
