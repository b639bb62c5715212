/**
 * A segment ends with its directory, which says where everything else lies.
 *
 *   sections | directory: JSON | its length: u32 | format version: u32 | "PLSG"
 */
import { corrupt, formatTooNew } from '#shared/errors/common.js';
import type { TermsShape } from '../indexing/document-sink.js';
import type { FileWriter } from './file/file-writer.js';
import type { PagedFile } from './file/paged-file.js';
import type { Extent } from './file/pages.js';

export const SEGMENT_FORMAT_VERSION = 1;
const MAGIC = 'PLSG';
const FOOTER_BYTES = 12;

export interface Directory {
  readonly docCount: number;
  readonly terms: TermsInfo[];
  readonly columns: ColumnInfo[];
  readonly rows: RowsInfo[];
  readonly stored: StoredInfo;
}

/** The two tables. */
export interface StoredInfo {
  readonly blocks: Extent;
  readonly groups: Extent;
}

export interface TermsInfo {
  readonly field: string;
  readonly shape: TermsShape;
  readonly termCount: number;
  /** Documents with at least one term. Like all of these counts, it includes the deleted. */
  readonly docCount: number;
  /** Occurrences of all terms; without frequencies, one for each posting. */
  readonly totalFrequency: number;
  readonly index: Extent;
  /** A byte for each document, if the shape has norms. */
  readonly norms?: Extent;
  /** The typical length around which the score bounds were taken. */
  readonly pivotLength: number;
}

export interface ColumnInfo {
  readonly field: string;
  readonly table: Extent;
  /** Set if documents are looked up by the column's values. The runs cover all windows, in order. */
  readonly valueRuns?: ValueRunInfo[];
}

/** The windows `[from, to)`. Without `terms`, their bounds are all the index that they need. */
export interface ValueRunInfo {
  readonly from: number;
  readonly to: number;
  readonly terms?: TermsInfo;
}

export interface RowsInfo {
  readonly field: string;
  /** Of the first row. */
  readonly offset: number;
  readonly rowBytes: number;
  readonly docs: Extent;
}

export function writeDirectory(out: FileWriter, directory: Directory): void {
  const { length } = out.section(Buffer.from(JSON.stringify(directory)));
  out.u32(length);
  out.u32(SEGMENT_FORMAT_VERSION);
  out.text(MAGIC);
}

export function readDirectory(file: PagedFile, fileBytes: number): Directory {
  const footer = file.read({ offset: fileBytes - FOOTER_BYTES, length: FOOTER_BYTES });
  if (footer.toString('latin1', 8) !== MAGIC) throw corrupt('a segment lacks its footer');
  const version = footer.readUInt32LE(4);
  if (version > SEGMENT_FORMAT_VERSION) throw formatTooNew('a segment', version, SEGMENT_FORMAT_VERSION);
  const length = footer.readUInt32LE(0);
  return JSON.parse(file.read({ offset: fileBytes - FOOTER_BYTES - length, length }).toString()) as Directory;
}
