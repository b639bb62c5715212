import type { SortValue } from '#proto/v1/search.js';
import { fetchHits } from '../../fetch/fetch-phase.js';
import { encodeHit } from '../../fetch/hit-json.js';
import type { ParsedQuery } from '../../fetch/hit-part.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import { NO_FLOOR } from '../../query/matchers/matcher.js';
import { checkHitWindow } from '../../relations/hit-options.js';
import { type HitList, HitRanker } from '../../relations/hit-ranker.js';
import { WindowProbe } from '../../relations/nested-level.js';
import { OutOfTime, parseSearch } from '../../search/query-phase.js';
import type { SearchSpec } from '../../search/search-spec.js';
import { fillLive, type Leaf } from '../../segment/leaf.js';
import type { BlockCollector, CollectContext, Collector } from '../aggregation.js';
import { type PortableNumber, toPortable } from '../portable.js';

/** Roughly what a list takes for itself, and for each hit that it keeps. */
const LIST_BYTES = 160;
const CANDIDATE_BYTES = 128;

export interface TopHitsPartial {
  readonly total: number;
  readonly maxScore: number | undefined;
  readonly hits: readonly { score: number | undefined; sort: PortableSortValue[]; json: string }[];
}

type PortableSortValue = Omit<SortValue, 'real' | 'term'> & { real?: PortableNumber; term?: string };

/** Ranks the documents of every bucket, and fetches those of the buckets that the shard sends. */
export class TopHitsCollector implements Collector<TopHitsPartial, null> {
  readonly schema = null;
  private readonly search: ParsedQuery;
  private readonly ranker: HitRanker;
  private readonly lists: (HitList | undefined)[] = [];

  constructor(
    name: string,
    private readonly spec: SearchSpec,
    private readonly context: CollectContext,
  ) {
    checkHitWindow('Top hits', name, spec, context.shard.settings);
    this.search = parseSearch(context.shard, { ...spec, query: context.queryJson });
    this.ranker = new HitRanker(spec, this.search.context);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const { workspace } = this.context.shard;
    const scores = workspace.allocateScores();
    const ranker = this.ranker.forLeaf(leaf, scores);
    const scoreOf = this.ranker.needsScores ? this.scorer(leaf) : undefined;
    return ({ window, count, docs, buckets }) => {
      this.context.shard.checkpoint();
      for (let i = 0; scoreOf !== undefined && i < count; i++) {
        workspace.f64[(scores >>> 3) + docs[i]] = scoreOf(window * WINDOW_DOCS + docs[i]);
      }
      ranker.load(window);
      for (let i = 0; i < count; i++) {
        const list = this.lists[buckets[i]] ?? this.addList(buckets[i]);
        if (list.total < this.spec.from + this.spec.size) this.context.memory.reserve(CANDIDATE_BYTES);
        ranker.offer(docs[i], list);
      }
    };
  }

  partial(bucket: number): TopHitsPartial {
    const list = this.lists[bucket] ?? this.ranker.newList();
    return { total: list.total, maxScore: list.maxScore, hits: this.fetch(list) };
  }

  private addList(bucket: number): HitList {
    this.context.memory.reserve(LIST_BYTES);
    return (this.lists[bucket] = this.ranker.newList());
  }

  /** A nested document has its root's score. */
  private scorer(leaf: Leaf): (doc: number) => number {
    const { nesting } = leaf.segment;
    const matcher = this.context.query.matcher(leaf);
    const probe = new WindowProbe(leaf.segment, matcher, (found, window, hits, scores) => {
      return fillLive(leaf, window, hits) && found.score(window, hits, scores, NO_FLOOR);
    });
    return (doc) => probe.score(nesting?.rootOf(doc) ?? doc);
  }

  private fetch(list: HitList): TopHitsPartial['hits'] {
    const { shard, memory } = this.context;
    if (list.total === 0) return [];
    try {
      const hits = shard.workspace.scoped(() => fetchHits(this.search, this.spec.fetch, this.ranker.finish(list)));
      return hits.map((hit) => {
        const json = encodeHit(hit);
        memory.reserve(2 * json.length);
        return { score: hit.score, sort: hit.sort.map(toPortableSortValue), json };
      });
    } catch (error) {
      // A search whose time is up still answers with its counts.
      if (error instanceof OutOfTime) return [];
      throw error;
    }
  }
}

function toPortableSortValue({ real, term, ...rest }: SortValue): PortableSortValue {
  return { ...rest, real: real === undefined ? undefined : toPortable(real), term: term?.toString('latin1') };
}
