import { WINDOW_DOCS } from '../kernels/window.js';
import { IGNORED } from '../mapping/metadata.js';
import type { HitPart } from './hit-part.js';

/** Names the fields whose values were malformed. Such fields are few, so each is asked whether it has the document. */
export const ignoredFields: HitPart = ({ metadata }, { context: { shard } }) => {
  if (!metadata || shard.leaves.every(({ segment }) => segment.terms(IGNORED) === undefined)) return undefined;
  const { workspace } = shard;
  return ({ leaf, doc, hit }) => {
    const terms = leaf.segment.terms(IGNORED);
    if (terms === undefined) return;
    const hits = workspace.allocateBits();
    const names: string[] = [];
    for (const cursor = terms.cursor(); cursor.next();) {
      workspace.kernels.clearBits(hits);
      workspace.u8[hits + ((doc % WINDOW_DOCS) >>> 3)] = 1 << (doc & 7);
      const hasDoc = workspace.scoped(() => terms.postings(cursor).narrow(Math.floor(doc / WINDOW_DOCS), hits));
      if (hasDoc) names.push(cursor.term().toString());
    }
    if (names.length > 0) hit.ignored = JSON.stringify(names);
  };
};
