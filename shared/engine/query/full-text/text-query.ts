// What every query that analyses its text does with the tokens.
import { PleiadError } from '#shared/errors/error.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { Analyzer, Token } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { booleanQuery, checkClauseCount, type Clauses, CLAUSES_MAX } from '../compound/bool.js';
import { minimumShouldMatch } from '../compound/minimum-should-match.js';
import type { Scope } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import { type Fuzziness, type FuzzyOptions, fuzzyQuery } from '../term-level/fuzzy.js';
import { normalize, textualField } from '../term-level/patterns.js';
import { prefixPattern, prefixQuery } from '../term-level/prefix.js';
import { synonymQuery } from '../term-level/scored-terms.js';
import { termQuery, valueQuery } from '../term-level/term.js';
import { type Phrase, phrasePrefixQuery, phraseQuery } from './phrases.js';
import { isGraph, isStack, pathsOf, sectionsOf, slotsOf } from './token-graph.js';

/** Errors of these types say that a query is too costly, not that its text is unsuited. Leniency does not hide them. */
const LIMITS = ['too_many_clauses', 'too_complex_to_determinize_exception', 'task_cancelled_exception', 'exception'];

export interface TextOptions {
  readonly kind: 'words' | 'words_prefix' | 'phrase' | 'phrase_prefix';
  /** Instead of each field's own. */
  readonly analyzer?: Analyzer;
  /** A text that does not suit a field matches nothing there. */
  readonly isLenient?: boolean;
  readonly needsAll?: boolean;
  readonly fuzzy?: FuzzyOptions & { readonly fuzziness: Fuzziness };
  /** A synonym of several words is sought as a phrase, unless this is false. */
  readonly synonymPhrases?: boolean;
  readonly slop?: number;
  readonly expansionsMax?: number;
}

/** A query that shows its clauses, if it is a list of them, so that `minimum_should_match` can still be applied. */
export interface TextQuery extends Query {
  readonly clauses?: Clauses;
}

/** Where tokens are sought: in one field, or in several as if they were one. */
export interface Target {
  /** Several are synonyms. */
  terms(texts: readonly string[]): Query;
  prefix(text: string): Query;
  phrases(phrases: readonly Phrase[]): Query;
}

export function clausesQuery(clauses: Clauses): TextQuery {
  return Object.assign(booleanQuery(clauses), { clauses });
}

export function withMinimum(query: TextQuery, rule: string | undefined): TextQuery {
  if (rule === undefined || query.clauses === undefined) return query;
  return booleanQuery({ ...query.clauses, shouldMin: minimumShouldMatch(rule, query.clauses.should?.length ?? 0) });
}

export function leniently<Result>(isLenient: boolean | undefined, build: () => Result): Result | Query {
  try {
    return build();
  } catch (error) {
    if (isLenient && error instanceof PleiadError && error.status === 400 && !LIMITS.includes(error.type))
      return NOTHING;
    throw error;
  }
}

/** Undefined if analysis leaves nothing of the text. */
export function textQuery(name: string, text: JsonScalar, options: TextOptions, scope: Scope): TextQuery | undefined {
  return leniently(options.isLenient, () => {
    const field = scope.context.field(name);
    if (field === undefined) return NOTHING;
    if (options.kind === 'phrase_prefix' && field.analyzer === undefined) {
      throw scope.context.error(
        `Can only use phrase prefix queries on text fields - not on [${name}] which is of type [${field.type}]`,
      );
    }
    const analyzer = analyzerOf(field, options);
    if (analyzer === undefined) return wholeValueQuery(field, text, options, scope);
    return tokensQuery(analyzer, text.toString(), fieldTarget(field, options, scope), options);
  });
}

/** Undefined if the field takes the text as one value. */
export function analyzerOf({ terms }: FieldType, { kind, analyzer }: TextOptions): Analyzer | undefined {
  if (!terms?.textual) return undefined;
  const isQuoted = kind === 'phrase' || kind === 'phrase_prefix';
  return analyzer ?? (isQuoted ? terms.searchQuoteAnalyzer : undefined) ?? terms.searchAnalyzer;
}

function wholeValueQuery(field: FieldType, value: JsonScalar, options: TextOptions, scope: Scope): Query {
  if (options.kind !== 'words_prefix' && options.fuzzy === undefined) return valueQuery(field.name, value, scope);
  textualField(field.name, options.kind === 'words_prefix' ? 'prefix' : 'fuzzy', scope);
  const target = fieldTarget(field, options, scope);
  const text = normalize(field, value.toString());
  return options.kind === 'words_prefix' ? target.prefix(text) : target.terms([text]);
}

export function fieldTarget(field: FieldType, options: TextOptions, scope: Scope): Target {
  const { kind, fuzzy, slop = 0, expansionsMax = 50 } = options;
  return {
    terms(texts) {
      if (texts.length > 1) return synonymQuery(field, texts, scope);
      if (fuzzy === undefined) return termQuery(field, Buffer.from(texts[0]), scope);
      return fuzzyQuery(field, texts[0], fuzzy.fuzziness, fuzzy, scope);
    },
    prefix: (text) => prefixQuery(field, prefixPattern(text), scope),
    phrases: (phrases) =>
      kind === 'phrase_prefix'
        ? phrasePrefixQuery(field, phrases, { slop, expansionsMax }, scope)
        : phraseQuery(field, phrases, kind === 'phrase' ? slop : 0, scope),
  };
}

export function analyze(analyzer: Analyzer, text: string): Token[] {
  const tokens = analyzer.tokens(text, CLAUSES_MAX + 1);
  checkClauseCount(tokens.length);
  return tokens;
}

export function tokensQuery(
  analyzer: Analyzer,
  text: string,
  target: Target,
  options: TextOptions,
): TextQuery | undefined {
  const tokens = analyze(analyzer, text);
  if (tokens.length === 0) return undefined;
  if (options.kind === 'phrase' || options.kind === 'phrase_prefix') return quotedQuery(tokens, target, options);
  // A word that something follows, if only a space, is complete.
  const endsOpen = options.kind === 'words_prefix' && tokens[tokens.length - 1].endOffset === text.length;
  const graph = isGraph(tokens);
  const clauses = graph
    ? graphClauses(tokens, target, options, endsOpen)
    : wordClauses(slotsOf(tokens), target, endsOpen);
  if (clauses.length === 1 && !graph) return clauses[0];
  return clausesQuery(options.needsAll ? { must: clauses } : { should: clauses });
}

function quotedQuery(tokens: readonly Token[], target: Target, { kind, slop = 0 }: TextOptions): TextQuery {
  const phrases = isGraph(tokens) ? pathsOf(tokens) : [slotsOf(tokens)];
  const quote = (phrase: Phrase): Query =>
    kind === 'phrase' && phrase.length === 1 ? target.terms(phrase[0].terms) : target.phrases([phrase]);
  if (phrases.length === 1) return quote(phrases[0]);
  return kind === 'phrase' && slop > 0 ? booleanQuery({ should: phrases.map(quote) }) : target.phrases(phrases);
}

function wordClauses(slots: Phrase, target: Target, endsOpen: boolean): Query[] {
  return slots.map(({ terms }, i) =>
    endsOpen && i === slots.length - 1 && terms.length === 1 ? target.prefix(terms[0]) : target.terms(terms),
  );
}

/** A clause for each section of the graph, which any path through that section satisfies. */
function graphClauses(tokens: readonly Token[], target: Target, options: TextOptions, endsOpen: boolean): Query[] {
  return sectionsOf(tokens).map((section, i, sections) => {
    const isOpen = endsOpen && i === sections.length - 1;
    if (isStack(section)) return wordClauses(slotsOf(section), target, isOpen)[0];
    const should = pathsOf(section).map((path) => {
      if (path.length > 1 && options.synonymPhrases !== false && !isOpen) return target.phrases([path]);
      const must = wordClauses(path, target, isOpen);
      return must.length === 1 ? must[0] : booleanQuery({ must });
    });
    return booleanQuery({ should });
  });
}
