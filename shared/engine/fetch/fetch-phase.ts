import type { Hit } from '#proto/v1/search.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { once } from '#shared/runtime/once.js';
import type { RankedDoc } from '../search/ranking.js';
import type { FetchSpec } from '../search/search-spec.js';
import { type Leaf, leafOf } from '../segment/leaf.js';
import type { StoredDocument } from '../segment/stored/record.js';
import type { Fetching, ParsedQuery } from './hit-part.js';
import { NestedReader } from './nested-document.js';
import { HIT_PARTS } from './registry.js';

export function fetchHits(search: ParsedQuery, spec: FetchSpec, ranked: readonly RankedDoc[]): Hit[] {
  const { shard } = search.context;
  const parts = HIT_PARTS.map((part) => part(spec, search)).filter((part) => part !== undefined);
  const nested = new NestedReader();
  for (const { doc } of ranked) {
    const { segment, base } = leafOf(shard.leaves, doc);
    segment.stored().expect(doc - base);
  }
  return ranked.map(({ doc, score, sort }) => {
    const leaf = leafOf(shard.leaves, doc);
    const fetching = begin(leaf, doc - leaf.base, { index: shard.index, score, sort }, nested);
    shard.workspace.scoped(() => parts.forEach((part) => part(fetching)));
    if (Object.keys(fetching.fields).length > 0) fetching.hit.fields = stringify(fetching.fields);
    shard.reply?.takeHit(fetching.hit);
    return fetching.hit;
  });
}

function begin(leaf: Leaf, doc: number, hit: Hit, nested: NestedReader): Fetching {
  const stored = once((): StoredDocument => {
    const { nesting } = leaf.segment;
    if (nesting !== undefined && nesting.parents[doc] >= 0) return nested.document(leaf.segment, nesting, doc);
    const { id, routing, fields, source } = leaf.segment.stored().document(doc);
    return { id, routing, fields, source: Buffer.from(source) };
  });
  const source = once(() =>
    stored().source.length === 0 ? {} : (parseExact(stored().source.toString()) as JsonObject),
  );
  return { leaf, doc, hit, fields: {}, stored, source };
}
