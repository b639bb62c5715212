import { documentIn } from '#shared/engine/indexing/analyzed-batch.js';
import { BatchAnalyzer } from '#shared/engine/indexing/batch-analyzer.js';
import { docsWithId, locate, type Located, metadataOf } from '#shared/engine/search/lookup.js';
import { PRIMARY_TERM, SEQ_NO, VERSION } from '#shared/engine/segment/metadata-fields.js';
import type { StoredDocument } from '#shared/engine/segment/stored/record.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import type { JobContext } from '../job-context.js';

export interface Version {
  readonly version: number;
  readonly seqNo: number;
  readonly primaryTerm: number;
}

export interface VersionedDocument extends Version, Omit<StoredDocument, 'source'> {
  readonly source: Uint8Array;
}

function versionOf({ leaf: { segment }, doc }: Located): Version {
  return {
    version: metadataOf(segment, VERSION, doc),
    seqNo: metadataOf(segment, SEQ_NO, doc),
    primaryTerm: metadataOf(segment, PRIMARY_TERM, doc),
  };
}

/** By the id's place in `ids`, for those that are found. */
export function readVersions(ids: readonly string[], { leaves }: JobContext): Map<number, Version> {
  const versions = new Map<number, Version>();
  ids.forEach((id, place) => {
    const found = locate(leaves, Buffer.from(id));
    if (found !== undefined) versions.set(place, versionOf(found));
  });
  return versions;
}

/** Takes the id of a document in the segments, or one from the write buffer, which it returns as it will be stored. */
export function readDocuments(
  wanted: readonly (string | VersionedDocument | undefined)[],
  context: JobContext,
): (VersionedDocument | undefined)[] {
  return wanted.map((item) => {
    if (typeof item !== 'string') return item && { ...item, ...ownCopy(asStored(item, context), context) };
    const found = locate(context.leaves, Buffer.from(item));
    return found && { ...versionOf(found), ...ownCopy(found.leaf.segment.stored().document(found.doc), context) };
  });
}

function asStored({ id, routing, source }: VersionedDocument, context: JobContext): StoredDocument {
  const analyzer = new BatchAnalyzer(context.mapping());
  try {
    analyzer.add(id, routing, asBuffer(source));
    return documentIn(analyzer.finish(), 0);
  } catch {
    // The mapping has become stricter since it took the document.
    return { id, routing, fields: undefined, source: asBuffer(source) };
  }
}

/** A view would take its whole buffer along to the other thread. */
function ownCopy(stored: StoredDocument, { reply }: JobContext): Omit<VersionedDocument, keyof Version> {
  reply.take(stored.source.length);
  return { ...stored, source: new Uint8Array(stored.source) };
}

/**
 * For each leaf, its documents that have one of the ids, and a sequence number below the one given for that,
 * with the documents nested in them.
 */
export function findSuperseded(latest: ReadonlyMap<string, number>, { leaves }: JobContext): number[][] {
  const superseded = leaves.map((): number[] => []);
  for (const [id, seqNo] of latest) {
    const term = Buffer.from(id);
    for (const { segment, ordinal } of leaves) {
      for (const root of docsWithId(segment, term)) {
        if (metadataOf(segment, SEQ_NO, root) >= seqNo) continue;
        const end = segment.nesting?.endOf(root) ?? root + 1;
        for (let doc = root; doc < end; doc++) superseded[ordinal].push(doc);
      }
    }
  }
  return superseded;
}
