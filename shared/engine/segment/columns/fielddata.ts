// A text field has no column. Where its mapping allows sorting and aggregating, one is made by inverting its postings.
import { tooLarge } from '#shared/errors/common.js';
import type { Pointer } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import { FileWriter } from '../file/file-writer.js';
import { PagedFile } from '../file/paged-file.js';
import { forEachPosting } from '../postings/each-posting.js';
import type { FieldTerms } from '../terms/field-terms.js';
import { Column } from './column.js';
import { ColumnWriter } from './column-writer.js';

const POSTINGS_MAX = 1 << 26;

/** Whoever opens a segment answers for the memory of its fielddata. */
export interface FielddataAccount {
  /** Throws if the work is no longer wanted. */
  checkpoint(): void;
  /** Throws if there is no room. */
  admit(field: string, bytes: number): void;
}

/** Each document's terms, by their ranks. */
export function loadFielddata(terms: FieldTerms, docCount: number, account?: FielddataAccount): Column {
  const { field } = terms.info;
  const { starts, ranks } = ranksByDocument(terms, docCount, account);
  const runs: Uint8Array[] = [];
  const out = new FileWriter((run) => runs.push(run));
  const writer = new ColumnWriter(out, docCount);
  for (let doc = 0; doc < docCount; doc++) {
    for (let i = starts[doc]; i < starts[doc + 1]; i++) writer.add(doc, ranks[i], 0);
  }
  const table = writer.finish();
  const bytes = out.finish();
  account?.admit(field, bytes);
  return new Column(new HeapFile(terms.file.workspace, Buffer.concat(runs)), { field, table }, docCount);
}

/** A counting sort: one pass over the postings sizes each document's run, and another fills it. */
function ranksByDocument(
  terms: FieldTerms,
  docCount: number,
  account: FielddataAccount | undefined,
): { starts: Uint32Array; ranks: Uint32Array } {
  const eachPosting = (visit: (doc: number, rank: number) => void): void => {
    for (const cursor = terms.cursor(); cursor.next();) {
      account?.checkpoint();
      forEachPosting(terms, cursor, (doc) => visit(doc, cursor.rank));
    }
  };
  const starts = new Uint32Array(docCount + 1);
  eachPosting((doc) => starts[doc + 1]++);
  for (let doc = 0; doc < docCount; doc++) starts[doc + 1] += starts[doc];
  if (starts[docCount] > POSTINGS_MAX) {
    throw tooLarge(`[fielddata] Data too large, [${terms.info.field}] has over [${POSTINGS_MAX}] values in a segment`);
  }
  const ranks = new Uint32Array(starts[docCount]);
  const next = starts.slice();
  eachPosting((doc, rank) => (ranks[next[doc]++] = rank));
  return { starts, ranks };
}

/** Kernels cannot reach the heap, so each view is a copy. */
class HeapFile extends PagedFile {
  constructor(
    workspace: Workspace,
    private readonly bytes: Buffer,
  ) {
    super(workspace, { address: () => workspace.seam });
  }

  override view(offset: number, length: number): Pointer {
    const { u8, seam } = this.workspace;
    this.bytes.copy(u8, seam, offset, offset + length);
    return seam;
  }
}
