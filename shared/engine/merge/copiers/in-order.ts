import { WINDOW_DOCS } from '../../kernels/window.js';
import type { ColumnWriter } from '../../segment/columns/column-writer.js';
import type { RowsWriter } from '../../segment/rows/rows-writer.js';
import { GROUP_BLOCKS } from '../../segment/stored/format.js';
import type { StoredGroup, StoredReader } from '../../segment/stored/stored-reader.js';
import type { StoredWriter } from '../../segment/stored/stored-writer.js';
import type { MergeSource } from '../merge-source.js';
import type { Copier, OrdinalMaps } from './copier.js';

/** Smaller groups are joined, or their dictionaries would pile up. */
const KEPT_GROUP_BLOCKS_MIN = GROUP_BLOCKS / 2;

/** Streams one source after another, for a merge in which documents keep their order. */
export function inOrder(sources: readonly MergeSource[]): Copier {
  return {
    records: (out) => sources.forEach((source) => copyRecords(source, out)),
    column: (field, maps, out) => sources.forEach((source) => copyColumn(source, field, maps, out)),
    rows: (field, out) => sources.forEach((source) => copyRows(source, field, out)),
    postings: (out) => ({ sink: out, endTerm() {} }),
  };
}

/** A group with a deleted document is packed anew, since its dictionary may hold that document's text. */
function copyRecords({ segment, hasDeletions, docMap }: MergeSource, out: StoredWriter): void {
  const stored = segment.stored();
  for (const group of stored.groups) {
    const isWhole =
      !hasDeletions || !docMap.subarray(stored.firstDocOf(group.from), stored.firstDocOf(group.to)).includes(-1);
    if (isWhole && group.to - group.from >= KEPT_GROUP_BLOCKS_MIN) {
      out.addGroup(stored.file.read(group.dictionary), packedBlocks(stored, group));
    } else {
      for (const block of stored.blocksOf(group)) copyLiveRecords(stored, block, docMap, out);
    }
  }
}

function* packedBlocks(stored: StoredReader, group: StoredGroup): Generator<[Uint8Array, number]> {
  for (const block of stored.blocksOf(group)) yield [stored.compressed(block), stored.docsIn(block)];
}

function copyLiveRecords(stored: StoredReader, block: number, docMap: Int32Array, out: StoredWriter): void {
  const first = stored.firstDocOf(block);
  const count = stored.docsIn(block);
  const { bytes, ends } = stored.records(block, count);
  for (let i = 0; i < count; i++) if (docMap[first + i] >= 0) out.add(bytes, ends[i], ends[i + 1]);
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
