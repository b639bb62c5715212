import type { Hit } from '#proto/v1/search.js';
import type { SearchableShard } from '../query/context.js';
import { leafOf } from '../segment/leaf.js';
import { PRIMARY_TERM, SEQ_NO, VERSION } from '../segment/metadata-fields.js';
import { metadataOf } from './lookup.js';
import type { RankedDoc } from './ranking.js';
import type { FetchSpec } from './search-spec.js';
import { selectFields, selectSource } from './stored-parts.js';

export function fetchHits(shard: SearchableShard, spec: FetchSpec, ranked: readonly RankedDoc[]): Hit[] {
  return ranked.map(({ doc: inSnapshot, score, sort }) => {
    const { segment, base } = leafOf(shard.leaves, inSnapshot);
    const doc = inSnapshot - base;
    const hit: Hit = { index: shard.index, score, sort };
    if (spec.version) hit.version = metadataOf(segment, VERSION, doc);
    if (spec.seqNoAndPrimaryTerm) {
      hit.seqNo = metadataOf(segment, SEQ_NO, doc);
      hit.primaryTerm = metadataOf(segment, PRIMARY_TERM, doc);
    }
    if (!spec.metadata) return hit;
    const stored = segment.stored().document(doc);
    hit.id = stored.id;
    if (stored.routing !== undefined) hit.routing = stored.routing;
    if (spec.source !== undefined) hit.source = selectSource(stored, spec.source);
    if (spec.storedFields.length > 0) hit.fields = selectFields(stored, spec.storedFields);
    return hit;
  });
}
