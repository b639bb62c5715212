import { extname } from 'node:path';
import { readJsonArray } from './json/array.js';
import { readJsonLines } from './json/lines.js';
import type { Format, LoadOptions } from './options.js';
import { peek } from './peek.js';
import { LoadError, type Note, type Row } from './row.js';
import type { FieldTypes } from './table/columns.js';
import { readTable } from './table/table.js';

const HEAD_LENGTH = 64 * 1024;
const NOT_TEXT = /^\.(?:xls[xmb]?|ods|numbers|parquet|zip|tar|tgz|bz2|xz|zst|7z)$/;
const ARRAY_OR_INDENTED = /^\s*(?:\[\s*[{\]]|\{ *\n)/;
/** A first line that is an object, and does not plainly go on below. */
const OBJECT_ON_ONE_LINE = /^\s*\{.*[^\s,[{] *(?:\n|$)/;

export async function* readRows(
  text: AsyncIterable<string>,
  options: LoadOptions,
  fields: FieldTypes,
  note: Note,
): AsyncGenerator<Row> {
  const extension = extname(options.path.toLowerCase().replace(/\.gz$/, ''));
  if (options.format === undefined && NOT_TEXT.test(extension)) {
    throw new LoadError(`a ${extension} file cannot be loaded: export or unpack it as CSV or JSON`);
  }
  const peeked = await peek(text, HEAD_LENGTH, (piece) => piece.length);
  const head = peeked.head.join('');
  const format = options.format ?? formatOf(extension, head);
  if (format === 'csv' || format === 'tsv') {
    return yield* readTable(head, peeked.all, options, fields, note);
  }
  if (options.tableFlags.length > 0) {
    throw new LoadError(`--${options.tableFlags[0]} is for CSV and TSV, and the file is read as ${format}`);
  }
  yield* (format === 'json' ? readJsonArray : readJsonLines)(peeked.all, options.idField);
}

/** People call both kinds of JSON by either name, so the first line has a say. */
function formatOf(extension: string, head: string): Format {
  if (extension === '.csv' || extension === '.tsv') return 'csv';
  if (ARRAY_OR_INDENTED.test(head)) return 'json';
  if (extension === '.ndjson' || extension === '.jsonl' || OBJECT_ON_ONE_LINE.test(head)) return 'ndjson';
  return extension === '.json' || /^\s*[[{]/.test(head) ? 'json' : 'csv';
}
