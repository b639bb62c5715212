import { tooLarge } from '#shared/errors/common.js';
import { stringify } from '#shared/json/stringify.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { NO_FLOOR } from '../query/matchers/matcher.js';
import type { InnerHits } from '../query/relations/inner-hits.js';
import { checkHitWindow } from '../relations/hit-options.js';
import { type HitList, HitRanker } from '../relations/hit-ranker.js';
import { parseSearch } from '../search/query-phase.js';
import { parseSearchBody } from '../search/search-body.js';
import type { FetchSpec, SearchSpec } from '../search/search-spec.js';
import type { Leaf } from '../segment/leaf.js';
import { fetchHits } from './fetch-phase.js';
import { encodeHit, encodeHitList } from './hit-json.js';
import type { Fetching, HitPart, ParsedQuery } from './hit-part.js';

/** Joins that lead back and forth multiply their hits at each level. */
const LENGTH_MAX = 100 << 20;

export function innerHits(_: FetchSpec, { context }: ParsedQuery): ReturnType<HitPart> {
  if (context.innerHits === undefined) return undefined;
  const searches = Array.from(context.innerHits, ([name, wanted]) => new InnerSearch(name, wanted, context.shard));
  let length = 0;
  return (fetching) => {
    const members = searches.map((search) => `${JSON.stringify(search.name)}:{"hits":${search.run(fetching)}}`);
    fetching.hit.innerHits = `{${members.join()}}`;
    length += fetching.hit.innerHits.length;
    if (length > LENGTH_MAX) throw tooLarge(`the inner hits take more than ${LENGTH_MAX >> 20}mb on one shard`);
  };
}

/** A search of its own, run among the relatives of each hit. */
class InnerSearch {
  private readonly spec: SearchSpec;
  private readonly search: ParsedQuery;
  private readonly ranker: HitRanker;

  constructor(
    readonly name: string,
    private readonly wanted: InnerHits,
    private readonly shard: SearchableShard,
  ) {
    this.spec = parseSearchBody(stringify(wanted.body));
    checkHitWindow('Inner', name, this.spec, shard.settings);
    this.search = parseSearch({ ...shard, boost: undefined }, this.spec);
    this.ranker = new HitRanker(this.spec, this.search.context);
  }

  run(outer: Fetching): string {
    const { shard, spec, ranker } = this;
    const list = ranker.newList();
    for (const [leaf, docs] of this.wanted.relatives(outer.leaf, outer.doc)) {
      if (docs.length > 0) shard.workspace.scoped(() => this.collect(leaf, docs, list));
    }
    const hits = fetchHits(this.search, spec.fetch, ranker.finish(list).slice(spec.from));
    return encodeHitList(list.total, list.maxScore, hits.map(encodeHit));
  }

  private collect(leaf: Leaf, docs: readonly number[], list: HitList): void {
    const matcher = this.search.query.matcher(leaf);
    if (matcher === undefined) return;
    const { workspace } = this.shard;
    const { kernels, u8, u16 } = workspace;
    const [hits, scores, found] = [
      workspace.allocateBits(),
      workspace.allocateScores(),
      workspace.allocate(WINDOW_DOCS * 2),
    ];
    const ranker = this.ranker.forLeaf(leaf, scores);
    for (let next = 0; next < docs.length;) {
      this.shard.checkpoint();
      const window = docs[next] >>> WINDOW_SHIFT;
      kernels.clearBits(hits);
      for (; next < docs.length && docs[next] >>> WINDOW_SHIFT === window; next++) {
        const doc = docs[next] % WINDOW_DOCS;
        u8[hits + (doc >>> 3)] |= 1 << (doc & 7);
      }
      if (matcher.nextWindow(window) !== window || !matcher.score(window, hits, scores, NO_FLOOR)) continue;
      ranker.load(window);
      const count = kernels.listBits(hits, found);
      for (let i = 0; i < count; i++) ranker.offer(u16[(found >>> 1) + i], list);
    }
  }
}
