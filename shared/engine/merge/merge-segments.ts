import type { SegmentSize } from '../indexing/build-segment.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { ColumnWriter } from '../segment/columns/column-writer.js';
import type { PageSink } from '../segment/file/pages.js';
import type { Leaf } from '../segment/leaf.js';
import type { RowsWriter } from '../segment/rows/rows-writer.js';
import { SegmentWriter } from '../segment/segment-writer.js';
import type { StoredWriter } from '../segment/stored/stored-writer.js';
import { type MergeSource, mergeSources } from './merge-source.js';
import { mergeTerms, type OrdinalMaps } from './merge-terms.js';

/** Writes the live documents of `leaves`, in their order, as one segment. It holds one field at a time in memory. */
export function mergeSegments(leaves: readonly Leaf[], sink: PageSink): SegmentSize {
  const { sources, docCount } = mergeSources(leaves);
  const writer = new SegmentWriter(sink, docCount, (stored) =>
    sources.forEach((source) => copyRecords(source, stored)),
  );

  const directories = leaves.map(({ segment }) => segment.directory);
  const withTerms = new Set(directories.flatMap(({ terms }) => terms.map(({ field }) => field)));
  const withColumn = new Set(directories.flatMap(({ columns }) => columns.map(({ field }) => field)));
  for (const field of new Set([...withTerms, ...withColumn])) {
    leaves[0].segment.workspace.scoped(() => {
      const ordinals = withTerms.has(field) ? mergeTerms(writer, field, sources) : undefined;
      if (!withColumn.has(field)) return;
      writer.writeColumn(field, (out) => sources.forEach((source) => copyColumn(source, field, ordinals, out)));
    });
  }
  for (const field of new Set(directories.flatMap(({ rows }) => rows.map((info) => info.field)))) {
    writer.writeRows(field, (out) => sources.forEach((source) => copyRows(source, field, out)));
  }
  return { docCount, sizeBytes: writer.finish() };
}

function copyRecords({ segment, hasDeletions, docMap }: MergeSource, out: StoredWriter): void {
  const stored = segment.stored();
  for (let block = 0; block < stored.blockCount; block++) {
    const first = stored.firstDocOf(block);
    const count = stored.firstDocOf(block + 1) - first;
    // A segment's last block is seldom full. Left as they are, such blocks would pile up.
    const isLast = block === stored.blockCount - 1;
    if (!isLast && !(hasDeletions && docMap.subarray(first, first + count).includes(-1))) {
      out.addBlock(stored.compressed(block), count);
      continue;
    }
    const { bytes, ends } = stored.records(block, count);
    for (let i = 0; i < count; i++) if (docMap[first + i] >= 0) out.add(bytes, ends[i], ends[i + 1]);
  }
}

function copyRows({ segment, docMap }: MergeSource, field: string, out: RowsWriter): void {
  const rows = segment.rows(field);
  rows?.docs.forEach((doc, row) => {
    if (docMap[doc] >= 0) out.add(docMap[doc], rows.read(row));
  });
}

function copyColumn(
  { segment, docMap }: MergeSource,
  field: string,
  maps: OrdinalMaps | undefined,
  out: ColumnWriter,
): void {
  const cursor = segment.column(field)?.cursor();
  const ordinals = maps?.get(segment);
  for (let window = 0; cursor !== undefined && window < segment.windowCount; window++) {
    cursor.load(window);
    const { values, starts, residuals } = cursor;
    for (let doc = 0, docs = segment.docsIn(window); doc < docs; doc++) {
      const merged = docMap[window * WINDOW_DOCS + doc];
      if (merged < 0) continue;
      const end = starts === undefined ? doc + 1 : starts[doc + 1];
      for (let i = starts === undefined ? doc : starts[doc]; i < end; i++) {
        out.add(merged, ordinals === undefined ? values[i] : ordinals[values[i]], residuals?.[i] ?? 0);
      }
    }
  }
}
