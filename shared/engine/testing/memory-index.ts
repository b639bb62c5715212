import type { JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { Settings } from '#shared/settings/setting.js';
import { BatchAnalyzer } from '../indexing/batch-analyzer.js';
import { buildSegment, type SegmentSize } from '../indexing/build-segment.js';
import { compileMapping } from '../mapping/compile.js';
import type { Mapping } from '../mapping/mapping.js';
import { mergeMappings } from '../mapping/merge.js';
import { indexSortOf } from '../merge/index-sort.js';
import { mergeSegments } from '../merge/merge-segments.js';
import { withDeleted } from '../segment/deletions.js';
import { type PageSink, splitPages } from '../segment/file/pages.js';
import { type Leaf, leafOf, leavesOf } from '../segment/leaf.js';
import { Segment } from '../segment/segment.js';
import { memoryFile, testWorkspace } from './memory-files.js';

/** Real segments with no store and no threads, for tests. Documents get the ids "0", "1" and so on. */
export class MemoryIndex {
  mapping: Mapping;
  leaves: Leaf[] = [];
  private added = 0;

  constructor(
    mapping: JsonObject = {},
    readonly settings = Settings.EMPTY,
  ) {
    this.mapping = compileMapping(mapping, settings);
  }

  /** A string is taken as a document's JSON. */
  addSegment(documents: readonly (JsonObject | string)[]): this {
    return testWorkspace().scoped(() => this.addBatch(new BatchAnalyzer(this.mapping, testWorkspace()), documents));
  }

  private addBatch(analyzer: BatchAnalyzer, documents: readonly (JsonObject | string)[]): this {
    const rows = documents.flatMap((document, slot) => {
      const json = typeof document === 'string' ? document : stringify(document);
      analyzer.add(String(this.added), undefined, Buffer.from(json));
      return [slot, this.added++, 1, 1];
    });
    const newFields = analyzer.newFields();
    if (newFields !== undefined) {
      const merged = mergeMappings(this.mapping.toJson(), newFields, this.settings, 'dynamic');
      this.mapping = compileMapping(merged, this.settings);
    }
    const batch = { analyzed: analyzer.finish(), rows: Float64Array.from(rows) };
    const segment = writeSegment((sink) => buildSegment([batch], sink, testWorkspace()));
    this.leaves = leavesOf([...this.leaves, { segment, deletions: undefined }]);
    return this;
  }

  /** By their numbers among the leaves, which are their ids until there is a merge. */
  delete(docs: readonly number[]): this {
    this.leaves = this.leaves.map((leaf) => {
      const own = docs.filter((doc) => leafOf(this.leaves, doc) === leaf).map((doc) => doc - leaf.base);
      return { ...leaf, deletions: withDeleted(leaf.deletions, own, leaf.segment.docCount) };
    });
    return this;
  }

  mergeAll(): this {
    const segment = writeSegment((sink) => mergeSegments(this.leaves, sink, indexSortOf(this.mapping)));
    this.leaves = leavesOf([{ segment, deletions: undefined }]);
    return this;
  }
}

export function writeSegment(write: (sink: PageSink) => SegmentSize): Segment {
  const pages: Uint8Array[] = [];
  const { sizeBytes } = write((run) => pages.push(...splitPages(run)));
  return new Segment(
    memoryFile((page) => pages[page]),
    sizeBytes,
  );
}
