import { PleiadError } from '#shared/errors/error.js';
import type { Json } from '#shared/json/json.js';
import type { ReplyBudget } from '#shared/runtime/reply-budget.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Workspace } from '../kernels/workspace.js';
import type { FieldType } from '../mapping/field-type.js';
import type { Mapping } from '../mapping/mapping.js';
import type { Profiler } from '../profile/profiler.js';
import type { Leaf } from '../segment/leaf.js';
import type { TermEntry } from '../segment/postings/postings-cursor.js';
import { Bm25, type FieldStatistics } from './bm25.js';
import type { Statistics } from './statistics.js';
import type { Note } from './notes.js';
import type { Query } from './query.js';
import type { InnerHits } from './relations/inner-hits.js';

/** One snapshot of a shard, as one search sees it. */
export interface SearchableShard {
  readonly index: string;
  /** Other names that a query on `_index` finds it by. */
  readonly aliases?: readonly string[];
  /** A query that bounds what the search may find, as an alias's does. It has no say in scores. */
  readonly filter?: Json;
  readonly mapping: Mapping;
  readonly settings: Settings;
  readonly leaves: readonly Leaf[];
  readonly workspace: Workspace;
  readonly nowMs: number;
  /** Its place among the shards of the search. */
  readonly place?: number;
  /** Its index's entry in `indices_boost`. */
  readonly boost?: number;
  /** Set if scores are to be those of several shards together. */
  readonly statistics?: Statistics;
  /** Set where `search.allow_expensive_queries` is false. */
  readonly forbidsExpensiveQueries?: boolean;
  readonly profiler?: Profiler;
  /** Throws if the search has been cancelled or has run out of time. Every loop that may be long calls it. */
  checkpoint(): void;
  /** Bounds what is fetched. */
  readonly reply?: ReplyBudget;
}

/** A term, looked up once in each leaf. */
export interface FoundTerm {
  /** By the leaf's ordinal. */
  readonly entries: readonly (TermEntry | undefined)[];
  readonly docFrequency: number;
}

const PARTS_MAX = 1 << 18;

/** What the queries of one search share. It lives in the workspace, so only as long as its scope. */
export class QueryContext {
  /** Set this to a list before parsing, and queries add what they look for. Those under `must_not` add nothing. */
  notes: Note[] | undefined;
  /** The queries that have a `_name`. */
  named: Map<string, Query> | undefined;
  /** Those that queries ask for, by name. */
  innerHits: Map<string, InnerHits> | undefined;
  private parts = 0;
  private readonly similarities = new Map<string, Bm25>();

  constructor(readonly shard: SearchableShard) {}

  /** Undefined if the field is not mapped. Throws if it cannot be searched. */
  field(name: string): FieldType | undefined {
    const field = this.shard.mapping.field(name);
    if (field?.searchable === false) throw this.error(`Cannot search on field [${name}] since it is not indexed.`);
    return field;
  }

  /** As `field`, for comparing values: with all of their precision. */
  preciseField(name: string): FieldType | undefined {
    const field = this.field(name);
    return field?.precise ?? field;
  }

  isNamed(matches: (name: string) => boolean): boolean {
    return matches(this.shard.index) || this.shard.aliases?.some((name) => matches(name)) === true;
  }

  find(field: string, term: Uint8Array): FoundTerm {
    let docFrequency = 0;
    const entries = this.shard.leaves.map(({ segment }) => {
      const entry = segment.terms(field)?.find(term);
      docFrequency += entry?.docFrequency ?? 0;
      return entry;
    });
    const { statistics } = this.shard;
    if (statistics === undefined) return { entries, docFrequency };
    // The field counts towards the totals even if this shard lacks the term, and so will score nothing by it.
    this.fieldStatistics(field);
    return { entries, docFrequency: statistics.docFrequency(field, term, docFrequency) };
  }

  /** Must be asked for while parsing, since a matcher's scope ends with its leaf. */
  bm25(field: string): Bm25 {
    let bm25 = this.similarities.get(field);
    if (bm25 === undefined)
      this.similarities.set(field, (bm25 = new Bm25(this.shard.workspace, this.fieldStatistics(field))));
    return bm25;
  }

  private fieldStatistics(field: string): FieldStatistics {
    const statistics = { docCount: 0, totalFrequency: 0 };
    for (const { segment } of this.shard.leaves) {
      const info = segment.terms(field)?.info;
      statistics.docCount += info?.docCount ?? 0;
      statistics.totalFrequency += info?.totalFrequency ?? 0;
    }
    return this.shard.statistics?.ofField(field, statistics) ?? statistics;
  }

  /** Bounds the memory of a query that multiplies words by fields by expansions. A part is about one scored term. */
  reserve(parts: number): void {
    this.parts += parts;
    if (this.parts <= PARTS_MAX) return;
    throw new PleiadError(400, 'too_many_clauses', `the query expands to more than [${PARTS_MAX}] terms and states`);
  }

  /** For a part of a query that says what is not wanted. */
  unnoted<Result>(parse: () => Result): Result {
    const { notes, innerHits } = this;
    this.notes = this.innerHits = undefined;
    try {
      return parse();
    } finally {
      this.notes = notes;
      this.innerHits = innerHits;
    }
  }

  /** `what` is the subject of the refusal, such as `[fuzzy] queries`. */
  checkExpensive(what: string, advice = ''): void {
    if (!this.shard.forbidsExpensiveQueries) return;
    throw new PleiadError(
      400,
      'exception',
      `${what} cannot be executed when 'search.allow_expensive_queries' is set to false.${advice}`,
    );
  }

  /** For a query that is well formed, but does not fit this index. */
  error(reason: string, cause?: PleiadError): PleiadError {
    return new PleiadError(400, 'query_shard_exception', reason, { details: { index: this.shard.index }, cause });
  }
}
