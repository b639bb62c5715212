import type { SearchableShard } from '../../query/context.js';
import { isDeleted } from '../../segment/deletions.js';
import type { Leaf } from '../../segment/leaf.js';
import { forEachPosting } from '../../segment/postings/each-posting.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import type { TermCursor } from '../../segment/terms/term-cursor.js';
import { compareText } from '../suggester.js';
import { decodeEntry, TIER_MAX, weightMaxOf, weightOf } from './entry.js';
import { type KeyMatcher, startsWith, wholeValues } from './key-prefixes.js';

export interface Completion {
  readonly key: string;
  readonly text: string;
  readonly score: number;
  /** Numbered within the snapshot. */
  readonly doc: number;
  /** As its term has it. Empty if the field has no contexts. */
  readonly context: Buffer;
}

export interface WantedContext {
  readonly prefix: Buffer;
  /** It lacks the end of its value, and stands for all that start so. */
  readonly isOpen: boolean;
  readonly boost: number;
}

export interface CompletionSearch {
  readonly field: string;
  readonly matchers: readonly KeyMatcher[];
  readonly contexts: readonly WantedContext[];
  readonly size: number;
  readonly skipsDuplicates: boolean;
}

type Rank = Pick<Completion, 'key' | 'score' | 'doc'>;

/** One for each document at most. */
export class BestCompletions {
  /** The best first. */
  private readonly best: Completion[] = [];

  constructor(
    private readonly shard: SearchableShard,
    private readonly search: CompletionSearch,
  ) {}

  find(): Completion[] {
    const parts = this.shard.leaves.flatMap((leaf) => {
      const terms = leaf.segment.terms(this.search.field);
      return terms === undefined ? [] : [{ leaf, terms, cursor: terms.cursor(), tiers: tiersOf(terms) }];
    });
    for (let tier = TIER_MAX; tier >= 0; tier--) {
      for (const { leaf, terms, cursor, tiers } of parts) if (tiers.has(tier)) this.inTier(tier, leaf, terms, cursor);
    }
    return this.best;
  }

  private inTier(tier: number, leaf: Leaf, terms: FieldTerms, cursor: TermCursor): void {
    for (const { prefix, isOpen, boost } of this.search.contexts) {
      const start = Buffer.concat([Uint8Array.of(tier), prefix]);
      for (const base of isOpen ? wholeValues(cursor, start) : [start]) {
        for (const matcher of this.search.matchers) {
          if (!this.admitsScore(scoreOf(weightMaxOf(tier), boost + matcher.boostMax))) continue;
          for (const key of matcher.prefixes(cursor, base))
            this.scan(leaf, terms, cursor, base, key.bytes, boost + key.boost);
        }
      }
    }
  }

  private scan(leaf: Leaf, terms: FieldTerms, cursor: TermCursor, base: Buffer, prefix: Buffer, boost: number): void {
    this.shard.checkpoint();
    const ceiling = scoreOf(weightMaxOf(base[0]), boost);
    if (!this.admitsScore(ceiling)) return;
    const start = Buffer.concat([base, prefix]);
    const context = base.subarray(1);
    for (cursor.seek(start); startsWith(cursor, start); cursor.next()) {
      this.shard.checkpoint();
      const score = scoreOf(weightOf(cursor.bytes, base.length), boost);
      if (!this.admitsScore(score)) continue;
      const { key, text } = decodeEntry(cursor.term(), base.length);
      // Keys ascend, so no later one would win a tie either.
      if (!this.admits({ score: ceiling, key, doc: -1 })) return;
      forEachPosting(terms, cursor, (doc) => {
        if (isDeleted(leaf.deletions, doc)) return true;
        return this.offer({ key, text, score, doc: leaf.base + doc, context }) && !this.search.skipsDuplicates;
      });
    }
  }

  /** Whether the score is enough, given the right key. */
  private admitsScore(score: number): boolean {
    return this.best.length < this.search.size || score >= this.best[this.best.length - 1].score;
  }

  private admits(rank: Rank): boolean {
    return this.best.length < this.search.size || compare(rank, this.best[this.best.length - 1]) < 0;
  }

  /** Returns false if it is not good enough. */
  private offer(completion: Completion): boolean {
    if (!this.admits(completion)) return false;
    const { best, search } = this;
    const isRival = ({ doc, text }: Completion): boolean =>
      doc === completion.doc || (search.skipsDuplicates && text === completion.text);
    const place = best.findLastIndex((other) => compare(other, completion) <= 0) + 1;
    if (best.slice(0, place).some(isRival)) return true;
    const worse = best.splice(place).filter((other) => !isRival(other));
    best.push(...[completion, ...worse].slice(0, search.size - place));
    return true;
  }
}

function compare(a: Rank, b: Rank): number {
  return b.score - a.score || compareText(a.key, b.key) || a.doc - b.doc;
}

/** Neither a zero weight nor a zero boost cancels the other. */
function scoreOf(weight: number, boost: number): number {
  return Math.fround(weight === 0 || boost === 0 ? weight + boost : weight * boost);
}

function tiersOf(terms: FieldTerms): Set<number> {
  const tiers = new Set<number>();
  const cursor = terms.cursor();
  for (cursor.next(); !cursor.isDone; cursor.seek(Uint8Array.of(cursor.bytes[0] + 1))) {
    tiers.add(cursor.bytes[0]);
  }
  return tiers;
}
