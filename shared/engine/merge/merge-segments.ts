import type { SegmentSize } from '../indexing/build-segment.js';
import type { PageSink } from '../segment/file/pages.js';
import type { Leaf } from '../segment/leaf.js';
import { SegmentWriter } from '../segment/segment-writer.js';
import { inOrder } from './copiers/in-order.js';
import { Reordered } from './copiers/reordered.js';
import type { SortField } from './index-sort.js';
import { mergeSources } from './merge-source.js';
import { mergeTerms } from './merge-terms.js';
import { sortDocuments } from './sort-documents.js';

export interface MergedSegment extends SegmentSize {
  /** For each leaf, its `MergeSource.docMap`. */
  readonly docMaps: readonly Int32Array[];
}

/**
 * Writes the live documents of `leaves` as one segment, by `sort` and then in their order.
 * It holds one field at a time in memory.
 */
export function mergeSegments(leaves: readonly Leaf[], sink: PageSink, sort: readonly SortField[] = []): MergedSegment {
  const { sources, docCount } = mergeSources(leaves);
  if (sort.length > 0) sortDocuments(sources, docCount, sort);
  const copier = sort.length > 0 ? new Reordered(sources, docCount) : inOrder(sources);
  const { workspace } = leaves[0].segment;
  const writer = new SegmentWriter(sink, workspace, docCount, (stored) => copier.records(stored));

  const directories = leaves.map(({ segment }) => segment.directory);
  const withTerms = new Set(directories.flatMap(({ terms }) => terms.map(({ field }) => field)));
  const columns = directories.flatMap((directory) => directory.columns);
  const withColumn = new Set(columns.map(({ field }) => field));
  const indexed = new Set(columns.filter(({ valueRuns }) => valueRuns).map(({ field }) => field));
  for (const field of new Set([...withTerms, ...withColumn])) {
    workspace.scoped(() => {
      const ordinals = withTerms.has(field) ? mergeTerms(writer, field, sources, copier) : undefined;
      if (withColumn.has(field))
        writer.writeColumn(field, (out) => copier.column(field, ordinals, out), indexed.has(field));
    });
  }
  for (const field of new Set(directories.flatMap(({ rows }) => rows.map((info) => info.field)))) {
    writer.writeRows(field, (out) => copier.rows(field, out));
  }
  return { docCount, sizeBytes: writer.finish(), docMaps: sources.map(({ docMap }) => docMap) };
}
