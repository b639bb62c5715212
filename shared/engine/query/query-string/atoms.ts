// The queries for the smallest parts of a query string, each over a set of fields.
import type { ObjectReader } from '#shared/json/object-reader.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { Analyzer } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { booleanQuery } from '../compound/bool.js';
import { acrossFields, isEveryField, resolveFields } from '../full-text/field-set.js';
import { multiFieldQuery, type MultiMatch } from '../full-text/multi-match.js';
import { readAnalyzer, readNeedsAll, readSynonymPhrases } from '../full-text/text-options.js';
import { analyze, analyzerOf, fieldTarget, leniently, type TextQuery } from '../full-text/text-query.js';
import { slotsOf } from '../full-text/token-graph.js';
import type { Scope } from '../parser.js';
import type { Query } from '../query.js';
import { existsQuery } from '../term-level/exists.js';
import { type FuzzyOptions, fuzzyQuery, parseFuzziness, readFuzzyOptions } from '../term-level/fuzzy.js';
import {
  checkRegexpLength,
  indexNameQuery,
  normalize,
  normalizeWildcard,
  regexpPattern,
  textualField,
  wildcardPattern,
} from '../term-level/patterns.js';
import { prefixPattern, prefixQuery } from '../term-level/prefix.js';
import { rangeQuery } from '../term-level/range.js';
import { patternQuery, type Rewrite } from '../term-level/rewrite.js';
import { syntaxError } from './lexer.js';
import type { Atom, Range } from './syntax.js';

export interface AtomOptions {
  readonly text: MultiMatch;
  readonly fuzzy: FuzzyOptions;
  readonly analyzesWildcards: boolean;
  readonly quoteSuffix?: string;
  readonly quoteAnalyzer?: Analyzer;
  readonly quoteTieBreaker?: number;
  readonly fuzziness?: string;
  readonly rewrite?: Rewrite;
  readonly refusesLeadingWildcards?: boolean;
  readonly statesMax?: number;
  readonly timeZone?: string;
}

/** Those that both kinds of query string have. */
export function readAtomOptions(
  options: ObjectReader,
  patterns: readonly string[],
  type: Pick<MultiMatch, 'type' | 'kind' | 'tieBreaker'>,
  scope: Scope,
): AtomOptions {
  const isLenientByDefault = scope.context.shard.settings.get(shardSettings.isQueryStringLenient);
  return {
    text: {
      ...type,
      analyzer: readAnalyzer(options, scope),
      isLenient: options.boolean('lenient') ?? (isLenientByDefault || isEveryField(patterns)),
      needsAll: readNeedsAll(options, 'default_operator'),
      synonymPhrases: readSynonymPhrases(options),
    },
    fuzzy: readFuzzyOptions(options, [
      'fuzzy_prefix_length',
      'fuzzy_max_expansions',
      'fuzzy_transpositions',
      'fuzzy_rewrite',
    ]),
    analyzesWildcards: options.boolean('analyze_wildcard') ?? false,
    quoteSuffix: options.string('quote_field_suffix'),
  };
}

/** Undefined if analysis leaves nothing to seek. */
export function atomQuery(
  atom: Atom,
  patterns: readonly string[],
  how: AtomOptions,
  scope: Scope,
): TextQuery | undefined {
  const { text } = how;
  scope.context.shard.checkpoint();
  if (atom.kind === 'phrase') {
    const analyzer = how.quoteAnalyzer ?? text.analyzer;
    const own = {
      type: 'phrase',
      kind: 'phrase',
      tieBreaker: how.quoteTieBreaker ?? 0,
      slop: atom.slop ?? text.slop,
    } as const;
    return multiFieldQuery(
      resolveFields(patterns, scope, how.quoteSuffix),
      atom.text,
      { ...text, ...own, analyzer },
      scope,
    );
  }
  const fields = resolveFields(patterns, scope);
  if (atom.kind === 'text') return multiFieldQuery(fields, atom.text, text, scope);
  if (atom.kind === 'regexp') checkRegexpLength(atom.text, scope);
  if (atom.kind === 'wildcard' && how.refusesLeadingWildcards && /^(\?|\*.)/s.test(atom.text)) {
    throw syntaxError("'*' or '?' not allowed as first character in WildcardQuery");
  }
  return acrossFields(fields, text.tieBreaker, scope, (field, own) =>
    leniently(text.isLenient, () =>
      atom.kind === 'range' ? boundedQuery(field, atom, how, own) : termsQuery(field, atom, how, own),
    ),
  );
}

function boundedQuery(field: FieldType, range: Range, { timeZone }: AtomOptions, scope: Scope): Query {
  const [lower, upper] = [range.lower, range.upper].map((end) => end && normalize(field, end));
  const { nowMs } = scope.context.shard;
  const values = field.numbers?.kind === 'date' ? { nowMs, timeZone } : { nowMs };
  return rangeQuery(field.name, { ...range, lower, upper }, values, scope);
}

function termsQuery(field: FieldType, atom: Exclude<Atom, Range>, how: AtomOptions, scope: Scope): Query | undefined {
  const { kind, text } = atom;
  if (kind === 'wildcard' && text === '*') return existsQuery(field.name, scope);
  if (field.name === INDEX && (kind === 'prefix' || kind === 'wildcard')) {
    return indexNameQuery(kind === 'prefix' ? prefixPattern(text) : wildcardPattern(text, false, scope), scope);
  }
  textualField(field.name, kind, scope);
  if (kind === 'fuzzy') {
    const fuzziness = parseFuzziness(atom.fuzziness ?? how.fuzziness ?? 'AUTO');
    return fuzzyQuery(field, normalize(field, text), fuzziness, how.fuzzy, scope);
  }
  if (kind === 'prefix') return startQuery(field, text, how, scope);
  scope.context.checkExpensive(`[${kind}] queries`);
  const pattern =
    kind === 'regexp'
      ? regexpPattern(
          text.replaceAll(/\\.|[^\\]+/gs, (part) => (part.startsWith('\\') ? part : normalize(field, part))),
          { statesMax: how.statesMax },
          scope,
        )
      : wildcardPattern(normalizeWildcard(field, text), false, scope);
  return patternQuery(field, pattern, scope, how.rewrite);
}

/** If the text is analysed, only its last token is a prefix. */
function startQuery(field: FieldType, text: string, how: AtomOptions, scope: Scope): Query | undefined {
  const startsWith = (start: string): Query => prefixQuery(field, prefixPattern(start), scope, how.rewrite);
  const analyzer = how.analyzesWildcards ? analyzerOf(field, how.text) : undefined;
  if (analyzer === undefined) return startsWith(normalize(field, text));
  const target = fieldTarget(field, how.text, scope);
  const clauses = slotsOf(analyze(analyzer, text)).map(({ terms }, i, slots) =>
    i < slots.length - 1 ? target.terms(terms) : booleanQuery({ should: terms.map(startsWith) }),
  );
  return clauses.length > 1 ? booleanQuery(how.text.needsAll ? { must: clauses } : { should: clauses }) : clauses.at(0);
}
