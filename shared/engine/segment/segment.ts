import { once } from '#shared/runtime/once.js';
import { WINDOW_DOCS, windowsFor } from '../kernels/window.js';
import type { Workspace } from '../kernels/workspace.js';
import { Column } from './columns/column.js';
import { type FielddataAccount, loadFielddata } from './columns/fielddata.js';
import { type Directory, readDirectory } from './directory.js';
import type { PagedFile } from './file/paged-file.js';
import { NESTED_PARENT, NESTED_PATH } from './metadata-fields.js';
import { Nesting } from './nesting.js';
import { Rows } from './rows/rows.js';
import { StoredReader } from './stored/stored-reader.js';
import { FieldTerms } from './terms/field-terms.js';

/** One thread's reader of an immutable segment. Each part is opened when it is first asked for. */
export class Segment {
  readonly directory: Directory;
  readonly workspace: Workspace;
  /** Deleted documents included. */
  readonly docCount: number;
  readonly windowCount: number;

  private readonly termsByField = new Map<string, () => FieldTerms>();
  private readonly columnsByField = new Map<string, () => Column>();
  private readonly rowsByField = new Map<string, () => Rows>();
  readonly stored: () => StoredReader;
  private ownNesting: Nesting | undefined;

  constructor(file: PagedFile, sizeBytes: number, fielddata?: FielddataAccount) {
    this.directory = readDirectory(file, sizeBytes);
    this.workspace = file.workspace;
    this.docCount = this.directory.docCount;
    this.windowCount = windowsFor(this.docCount);
    this.stored = once(() => new StoredReader(file, this.directory.stored));
    for (const info of this.directory.terms) {
      const open = once(() => new FieldTerms(file, info));
      this.termsByField.set(info.field, open);
      const invert = once(() => loadFielddata(open(), this.docCount, fielddata));
      if (!info.shape.ordinals) this.columnsByField.set(info.field, invert);
    }
    for (const info of this.directory.rows) {
      const open = once(() => new Rows(file, info));
      this.rowsByField.set(info.field, open);
    }
    for (const info of this.directory.columns) {
      const open = once(() => new Column(file, info, this.docCount));
      this.columnsByField.set(info.field, open);
    }
  }

  /** Undefined if no document of the segment has a term in the field. */
  terms(field: string): FieldTerms | undefined {
    return this.termsByField.get(field)?.();
  }

  /** A field's numbers, or its terms' ordinals, which for text are loaded now. Undefined if it never saw the field. */
  column(field: string): Column | undefined {
    return this.columnsByField.get(field)?.();
  }

  /** Undefined if the segment never saw the field. */
  rows(field: string): Rows | undefined {
    return this.rowsByField.get(field)?.();
  }

  /** Undefined if it has no nested documents. */
  get nesting(): Nesting | undefined {
    const distances = this.column(NESTED_PARENT);
    return distances && (this.ownNesting ??= new Nesting(distances, () => this.terms(NESTED_PATH)));
  }

  docsIn(window: number): number {
    return Math.min(WINDOW_DOCS, this.docCount - window * WINDOW_DOCS);
  }
}
