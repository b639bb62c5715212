import type { ColumnWriter } from '../../segment/columns/column-writer.js';
import type { PostingsWriter } from '../../segment/postings/postings-writer.js';
import type { RowsWriter } from '../../segment/rows/rows-writer.js';
import type { Segment } from '../../segment/segment.js';
import type { StoredWriter } from '../../segment/stored/stored-writer.js';

/** For each segment that has the field, the merged ordinal of each of its terms. */
export type OrdinalMaps = Map<Segment, Int32Array>;

/** Takes the postings of one term after another, source by source. */
export interface PostingsRelay {
  readonly sink: Pick<PostingsWriter, 'add' | 'addPositionGap'>;
  endTerm(): void;
}

/** Brings what the sources of a merge have to the writers, which want it by ascending merged document. */
export interface Copier {
  records(out: StoredWriter): void;
  column(field: string, maps: OrdinalMaps | undefined, out: ColumnWriter): void;
  rows(field: string, out: RowsWriter): void;
  postings(out: PostingsWriter): PostingsRelay;
}
