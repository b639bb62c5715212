// How write items travel to a worker and back. Copying an object between threads costs about as much as running a
// processor, so the documents share one buffer, and neighbours share what else they have in common.
import type { IngestResult } from '#proto/internal/ingest.js';
import type { WriteItem } from '#proto/v1/documents.js';
import type { Batch, BatchOutput, Heading } from './workers/protocol.js';

/** Small enough for one bulk to use several threads, and for a batch to be run again cheaply. */
const BATCH_DOCUMENTS_MAX = 1000;
const BATCH_BYTES_MAX = 1 << 20;

export function splitIntoBatches(items: readonly WriteItem[]): WriteItem[][] {
  const batches: WriteItem[][] = [];
  let start = 0;
  while (start < items.length) {
    const limit = Math.min(items.length, start + BATCH_DOCUMENTS_MAX);
    let end = start;
    for (let bytes = 0; end < limit && bytes < BATCH_BYTES_MAX; end++) bytes += documentOf(items[end]).length;
    batches.push(items.slice(start, end));
    start = end;
  }
  return batches;
}

export function packBatch(items: readonly WriteItem[]): Batch {
  const bytes = new Uint8Array(items.reduce((sum, item) => sum + documentOf(item).length, 0));
  const ends = new Uint32Array(items.length);
  const headings: Heading[] = [];
  let end = 0;
  items.forEach((item, place) => {
    const document = documentOf(item);
    bytes.set(document, end);
    ends[place] = end += document.length;
    headings.push(place > 0 && shareHeading(item, items[place - 1]) ? headings[place - 1] : headingOf(item));
  });
  return { bytes, ends, headings };
}

export function unpackResults(items: readonly WriteItem[], { bytes, ends, remarks }: BatchOutput): IngestResult[] {
  const documents = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return items.map((item, place) => {
    const remark = remarks.get(place);
    if (remark?.failure !== undefined || remark?.isDropped) return { item: undefined, failure: remark.failure };
    const rewritten = { ...item, pipeline: undefined };
    if (remark?.isUntouched) return { item: rewritten, failure: undefined };
    const document = documents.subarray(place === 0 ? 0 : ends[place - 1], ends[place]);
    if (item.update === undefined || item.update.docAsUpsert) rewritten.source = document;
    else rewritten.update = { ...item.update, upsert: document, scriptedUpsert: false };
    // An update is bound to the document that it names.
    if (item.update === undefined) Object.assign(rewritten, remark?.destination);
    return { item: rewritten, failure: undefined };
  });
}

function documentOf({ source, update }: WriteItem): Uint8Array {
  return update === undefined || update.docAsUpsert ? source : (update.upsert ?? source);
}

function headingOf({ pipeline = '', index, id, routing, condition, update }: WriteItem): Heading {
  return { pipeline, index, id, routing, condition, upsertScript: update?.scriptedUpsert ? update.script : undefined };
}

function shareHeading(a: WriteItem, b: WriteItem): boolean {
  return (
    a.id === b.id &&
    a.index === b.index &&
    a.pipeline === b.pipeline &&
    a.routing === b.routing &&
    a.condition === b.condition &&
    a.update === b.update
  );
}
