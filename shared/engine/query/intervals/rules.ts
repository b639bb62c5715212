// The rules of an intervals query, as JSON.
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Token } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { checkClauseCount } from '../compound/bool.js';
import type { FoundTerm } from '../context.js';
import { checkPositions, type Phrase } from '../full-text/phrases.js';
import { readAnalyzer, readCount } from '../full-text/text-options.js';
import { analyze } from '../full-text/text-query.js';
import { isGraph, pathsOf, sectionsOf, slotsOf } from '../full-text/token-graph.js';
import type { Scope } from '../parser.js';
import { fuzzyPattern, parseFuzziness } from '../term-level/fuzzy.js';
import { normalize, normalizeWildcard, wildcardPattern } from '../term-level/patterns.js';
import { prefixPattern } from '../term-level/prefix.js';
import { expand, type TermPattern } from '../term-level/rewrite.js';
import { constantTermQuery } from '../term-level/term.js';
import { RELATIONS } from './algebra.js';
import { scriptTest } from './script-test.js';
import { allOf, anyOf, extended, filtered, type Source, termSource } from './sources.js';

const RULES = ['match', 'any_of', 'all_of', 'prefix', 'wildcard', 'fuzzy'] as const;
const EXPANSIONS_MAX = 128;
const DEPTH_MAX = 30;

export class RuleReader {
  /** All whose positions the rules need. */
  readonly terms: { readonly field: string; readonly found: FoundTerm }[] = [];
  private readonly sources = new Map<string, Source>();
  private depth = 0;

  constructor(
    private readonly field: FieldType,
    private readonly scope: Scope,
  ) {}

  /** Reads the one rule among the keys of `holder`. */
  rule(holder: ObjectReader): Source {
    const [name, other] = RULES.filter((key) => holder.value(key) !== undefined);
    if (name === undefined) throw holder.error(`requires one of [${RULES.join(', ')}]`);
    if (other !== undefined)
      throw holder.error(`Only one interval rule can be specified, found [${name}] and [${other}]`);
    if (++this.depth > DEPTH_MAX) throw illegalArgument(`interval rules are nested deeper than [${DEPTH_MAX}]`);
    const options = new ObjectReader(name, holder.value(name));
    const source = this.withFilter(this.unfiltered(name, options), options.object('filter'));
    options.finish();
    this.depth--;
    return source;
  }

  private inner(json: Json | undefined): Source {
    const holder = new ObjectReader('intervals', json);
    const source = this.rule(holder);
    holder.finish();
    return source;
  }

  private unfiltered(name: (typeof RULES)[number], options: ObjectReader): Source {
    const combine = (parts: Source[]): Source => allOf(parts, readIsOrdered(options), options.integer('max_gaps'));
    if (name === 'any_of' || name === 'all_of') {
      const parts = options.list('intervals').map((json) => this.inner(json));
      return name === 'any_of' ? anyOf(parts) : combine(parts);
    }
    const field = this.fieldOf(options);
    const analyzer = readAnalyzer(options, this.scope);
    if (name !== 'match') {
      if (analyzer !== undefined)
        throw options.error("[analyzer] is not supported here: the field's own normalizes the text");
      return this.expansions(field, this.pattern(name, field, options));
    }
    const text = options.string('query') ?? options.missing('query');
    const chosen = analyzer ?? field.terms?.searchAnalyzer;
    return combine(chosen === undefined ? [] : this.words(field, analyze(chosen, text)));
  }

  private pattern(name: 'prefix' | 'wildcard' | 'fuzzy', field: FieldType, options: ObjectReader): TermPattern {
    const text = (key: string): string => options.string(key) ?? options.missing(key);
    if (name === 'prefix') return prefixPattern(normalize(field, text('prefix')));
    if (name === 'wildcard') return wildcardPattern(normalizeWildcard(field, text('pattern')), false, this.scope);
    const edits = {
      prefixLength: readCount(options, 'prefix_length') ?? 0,
      transpositions: options.boolean('transpositions') ?? true,
    };
    return fuzzyPattern(
      normalize(field, text('term')),
      parseFuzziness(options.string('fuzziness') ?? 'AUTO'),
      edits,
      this.scope,
    );
  }

  private withFilter(source: Source, json: Json | undefined): Source {
    if (json === undefined) return source;
    const options = new ObjectReader('filter', json);
    const [key, other] = options.remainingKeys();
    if (key === undefined || other !== undefined) throw options.error('must have exactly one key');
    if (key === 'script') {
      const test = scriptTest(options.value(key), this.scope);
      return filtered(source, 'SCRIPT', () => test);
    }
    const relation = key.replace(/^not_(?=contain|overlap)/, '');
    if (!Object.hasOwn(RELATIONS, relation)) throw options.error(`Unknown filter type [${key}]`);
    const holds = RELATIONS[relation as keyof typeof RELATIONS];
    const isWanted = relation === key;
    const read = (): Source => this.inner(options.value(key));
    const reference = isWanted ? read() : this.scope.context.unnoted(read);
    const references = reference.alternatives?.() ?? [reference];
    return filtered(source, `${key.toUpperCase()}/${reference.notation}`, (positions) => {
      const lists = references.map((each) => each.find(positions));
      return (interval) => lists.some((others) => holds(interval, others)) === isWanted;
    });
  }

  private words(field: FieldType, tokens: readonly Token[]): Source[] {
    const wordsOf = (phrase: Phrase): Source[] =>
      phrase.map(({ terms, position }, i) =>
        extended(
          anyOf(terms.map((term) => this.term(field, term))),
          i === 0 ? 0 : position - phrase[i - 1].position - 1,
        ),
      );
    if (!isGraph(tokens)) return wordsOf(slotsOf(tokens));
    return sectionsOf(tokens).map((section) => anyOf(pathsOf(section).map((path) => allOf(wordsOf(path), true, 0))));
  }

  private expansions(field: FieldType, pattern: TermPattern): Source {
    const terms = expand(field.name, pattern, EXPANSIONS_MAX + 1, this.scope.context);
    if (terms.length > EXPANSIONS_MAX) {
      throw illegalArgument(`Automaton [${pattern.notation}] expanded to too many terms (limit ${EXPANSIONS_MAX})`);
    }
    return {
      ...anyOf(terms.map(({ term }) => this.term(field, term.toString()))),
      notation: pattern.notation,
      widthMin: 1,
    };
  }

  private term({ name: field }: FieldType, term: string): Source {
    const { context, boost } = this.scope;
    context.notes?.push({ kind: 'term', field: this.field.name, term, boost });
    const key = `${field}:${term}`;
    let source = this.sources.get(key);
    if (source !== undefined) return source;
    const found = context.find(field, Buffer.from(term));
    source = termSource(field === this.field.name ? term : key, this.terms.length, constantTermQuery(field, found, 1));
    checkClauseCount(this.terms.push({ field, found }));
    this.sources.set(key, source);
    return source;
  }

  private fieldOf(options: ObjectReader): FieldType {
    const name = options.string('use_field');
    const field = name === undefined ? this.field : this.scope.context.field(name);
    if (field === undefined) throw illegalArgument(`[use_field] names [${name}], which is not mapped`);
    if (field.analyzer === undefined) {
      throw illegalArgument(
        `Can only use interval queries on text fields - not on [${field.name}] which is of type [${field.type}]`,
      );
    }
    checkPositions(field, this.scope);
    return field;
  }
}

/** `mode` is OpenSearch's way to say it. */
function readIsOrdered(options: ObjectReader): boolean {
  const mode = options.choice('mode', ['ordered', 'unordered']);
  return options.boolean('ordered') ?? mode === 'ordered';
}
