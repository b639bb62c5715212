import type { Json } from '#shared/json/json.js';
import type { Pointer } from '../kernels/kernels.js';
import type { Numeric } from '../numeric.js';

/** What a segment keeps of a field's terms, besides the documents that have each. */
export interface TermsShape {
  readonly frequencies: boolean;
  /** Needs frequencies. */
  readonly positions: boolean;
  /** Each document's length, for scoring. */
  readonly norms: boolean;
  /** A column of each document's terms, by their rank in the dictionary, for sorting and aggregating. */
  readonly ordinals: boolean;
}

export interface TermSink {
  /** The position of the current document's last term in this field; -1 before its first. */
  readonly lastPosition: number;
  /** Adds the term `bytes[0..length)`, which is copied. Within a document, positions never go back. */
  add(bytes: Uint8Array, length: number, position: number): void;
  /** Adds `text`, in UTF-8, at the next position. */
  addText(text: string): void;
  /**
   * Adds the standard analyzer's words from `start` on, at one position after another, as far as it finds that easy.
   * Returns where it stopped, which is within no word.
   */
  addPlainWords?(text: string, start: number, position: number): number;
}

export interface NumberSink {
  add(value: Numeric): void;
}

/** Receives the values of one document. If parsing it throws, all that it gave is taken back. */
export interface DocumentSink {
  /** Unset where a document is only analysed, and goes into no index. */
  readonly identity?: { readonly id: string; readonly routing: string | undefined };
  /** A hint: the value that comes next is ASCII, and lies in the workspace for as long as the document is read. */
  locate?(text: string, place: Pointer): void;
  terms(field: string, shape: TermsShape): TermSink;
  /** The field's column. A field has numbers or ordinals, never both. An indexed one is also looked up by value. */
  numbers(field: string, isIndexed?: boolean): NumberSink;
  /** The document's one run of bytes in a field whose runs are all as long. It is copied. */
  row(field: string, bytes: Uint8Array): void;
  /** Keeps a value for `stored_fields`, as it will be shown. */
  store(field: string, value: Json): void;
  /**
   * What follows belongs to a nested document: item `offset` of the objects at `path` in its parent. A document's own
   * values come first, then its nested documents, each before its own. `parent` counts those: 0 is the root.
   */
  beginNested(path: string, parent: number, offset: number): void;
}

/** Terms that are only ever looked up. */
export const BARE_TERMS: TermsShape = { frequencies: false, positions: false, norms: false, ordinals: false };

/** Holds, as bare terms, the names of a document's fields that have no column to show that they exist. */
export const FIELD_NAMES = '_field_names';

export const TERM_BYTES_MAX = 32_766;

/** What all of `shapes` keep. They differ where a mapping has turned something off, such as norms. */
export function commonShape(shapes: readonly TermsShape[]): TermsShape {
  return {
    frequencies: shapes.every((shape) => shape.frequencies),
    positions: shapes.every((shape) => shape.positions),
    norms: shapes.every((shape) => shape.norms),
    ordinals: shapes.every((shape) => shape.ordinals),
  };
}
