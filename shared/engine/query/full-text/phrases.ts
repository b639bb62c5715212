import { IntList } from '../../encoding/lists.js';
import type { FieldType } from '../../mapping/field-type.js';
import type { Leaf } from '../../segment/leaf.js';
import { booleanQuery, CLAUSES_MAX } from '../compound/bool.js';
import type { FoundTerm } from '../context.js';
import type { Occurrences } from '../matchers/frequency.js';
import type { Matcher } from '../matchers/matcher.js';
import { PhraseMatcher, type PhraseTerm } from '../matchers/phrase.js';
import { exactOccurrences } from '../matchers/positional-scan.js';
import { type Arrangement, occurrencesOf } from '../matchers/positional.js';
import { SloppyPhrase } from '../matchers/sloppy-phrase.js';
import type { PhraseSlot } from '../notes.js';
import type { Scope } from '../parser.js';
import { NOTHING, type Query, withBoost } from '../query.js';
import { prefixPattern } from '../term-level/prefix.js';
import { expand } from '../term-level/rewrite.js';
import { synonymQuery } from '../term-level/scored-terms.js';
import { constantTermQuery } from '../term-level/term.js';
import { WeightedQuery } from '../weighted.js';

export type Phrase = readonly PhraseSlot[];

/** Several `phrases` are the paths of one graph. They score as one, with their frequencies added. */
export function phraseQuery(field: FieldType, phrases: readonly Phrase[], slop: number, scope: Scope): Query {
  if (phrases.length === 1 && phrases[0].length === 1) {
    return booleanQuery({ should: phrases[0][0].terms.map((term) => synonymQuery(field, [term], scope)) });
  }
  checkPositions(field, scope);
  const { context, boost } = scope;
  for (const slots of phrases) context.notes?.push({ kind: 'phrase', field: field.name, slots, slop, boost });
  const terms = phrases.flat().flatMap((slot) => slot.terms);
  const found = new Map(terms.map((term) => [term, context.find(field.name, Buffer.from(term))]));
  const weighed = phrases.length === 1 ? terms : [...found.keys()];
  const docFrequencies = weighed.map((term) => found.get(term)?.docFrequency ?? 0).filter((count) => count > 0);
  return new PhraseQuery(field.name, phrases, slop, found, docFrequencies, scope);
}

/** The last word of each phrase stands for the first `expansionsMax` terms that start with it. */
export function phrasePrefixQuery(
  field: FieldType,
  phrases: readonly Phrase[],
  { slop, expansionsMax }: { slop: number; expansionsMax: number },
  scope: Scope,
): Query {
  const size = Math.min(expansionsMax, CLAUSES_MAX);
  const completed = phrases.flatMap((phrase): Phrase[] => {
    const { position, terms: starts } = phrase[phrase.length - 1];
    const expansions = starts.flatMap((start) => expand(field.name, prefixPattern(start), size, scope.context));
    const terms = [...new Set(expansions.map(({ term }) => term.toString()))].slice(0, size);
    return terms.length === 0 ? [] : [phrase.with(-1, { position, terms })];
  });
  const query = completed.length === 0 ? NOTHING : phraseQuery(field, completed, slop, scope);
  const starred = (): Phrase[] =>
    phrases.map((phrase) =>
      phrase.map((slot) => (slot === phrase.at(-1) ? { ...slot, terms: slot.terms.map((term) => `${term}*`) } : slot)),
    );
  return {
    matcher: (leaf) => query.matcher(leaf),
    describe: () => withBoost(describePhrases(field.name, starred(), slop), scope.boost),
    explain: query.explain?.bind(query),
  };
}

export function checkPositions(field: FieldType, { context }: Scope): void {
  if (field.terms?.shape.positions) return;
  throw context.error(
    `failed to create query: field:[${field.name}] was indexed without position data; cannot run PhraseQuery`,
  );
}

class PhraseQuery extends WeightedQuery {
  private arrangement: Arrangement | undefined;

  constructor(
    field: string,
    private readonly phrases: readonly Phrase[],
    private readonly slop: number,
    private readonly found: ReadonlyMap<string, FoundTerm>,
    docFrequencies: readonly number[],
    scope: Scope,
  ) {
    super(field, docFrequencies, scope);
  }

  /** A plain, exact phrase has kernels of its own. */
  override matcher(leaf: Leaf): Matcher | undefined {
    const [slots] = this.phrases;
    if (this.slop > 0 || this.phrases.length > 1 || slots.some(({ terms }) => terms.length > 1))
      return super.matcher(leaf);
    const phrase: PhraseTerm[] = [];
    for (const { terms, position } of slots) {
      const entry = this.found.get(terms[0])?.entries[leaf.ordinal];
      if (entry === undefined) return undefined;
      phrase.push({ entry, offset: position });
    }
    const terms = leaf.segment.terms(this.field);
    return terms && new PhraseMatcher(terms, phrase, this.bm25, this.weight);
  }

  protected occurrences(leaf: Leaf): Occurrences | undefined {
    return occurrencesOf((this.arrangement ??= this.arrange()), leaf, this.scope.context.shard);
  }

  protected subject(): string {
    return describePhrases(this.field, this.phrases, this.slop);
  }

  private arrange(): Arrangement {
    const { field, phrases } = this;
    const texts = [...this.found.keys()];
    const terms = [...this.found.values()].map((found) => ({ field, found }));
    const hasSlot = (slot: PhraseSlot): Query =>
      booleanQuery({ should: slot.terms.map((text) => constantTermQuery(field, terms[texts.indexOf(text)].found, 1)) });
    const counters = phrases.map((phrase) => phraseCounter(phrase, this.slop, texts));
    return {
      terms,
      candidates: booleanQuery({ should: phrases.map((phrase) => booleanQuery({ filter: phrase.map(hasSlot) })) }),
      frequency: (positions) => counters.reduce((sum, count) => sum + count(positions), 0),
    };
  }
}

/** Counts a phrase in a document, from the positions of each of `texts`. */
function phraseCounter(phrase: Phrase, slop: number, texts: readonly string[]): Arrangement['frequency'] {
  const members = phrase.map(({ terms }) => [...new Set(terms)].map((term) => texts.indexOf(term)));
  const offsets = phrase.map(({ position }) => position);
  const sloppy = slop > 0 && phrase.length > 1 ? new SloppyPhrase(phrase, slop) : undefined;
  const lists = phrase.map(() => new IntList(16));
  return (positions) => {
    for (let slot = 0; slot < lists.length; slot++) {
      if (members[slot].length === 1) lists[slot] = positions[members[slot][0]];
      else unite(members[slot], positions, lists[slot]);
      if (lists[slot].length === 0) return 0;
    }
    return sloppy === undefined ? exactOccurrences(lists, offsets) : sloppy.frequency(lists);
  };
}

function unite(terms: readonly number[], positions: readonly IntList[], union: IntList): void {
  union.length = 0;
  for (const term of terms) {
    const { values, length } = positions[term];
    for (let i = 0; i < length; i++) union.push(values[i]);
  }
  if (union.length > 1) union.view().sort();
}

function describePhrases(field: string, phrases: readonly Phrase[], slop: number): string {
  const describeOne = (phrase: Phrase): string => {
    const words = phrase.map(({ terms, position }, i) => {
      const gaps = '? '.repeat(i === 0 ? 0 : position - phrase[i - 1].position - 1);
      return gaps + (terms.length === 1 ? terms[0] : `(${terms.join(' ')})`);
    });
    return `${field}:"${words.join(' ')}"${slop > 0 ? `~${slop}` : ''}`;
  };
  return phrases.map(describeOne).join(' ');
}
