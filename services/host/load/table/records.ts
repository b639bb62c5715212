// From delimited text to rows of cells.
import { finished } from 'node:stream/promises';
import { CsvError, type Options, Parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { countLineFeeds } from '../input.js';
import { LoadError, ROW_LENGTH_MAX, rowTooLong } from '../row.js';

/** In order of preference: a comma is the likeliest of them to be part of a value. */
const DELIMITERS = ['\t', ';', ',', '|'];
const EXCEL_HINT = /^"?sep=(.)"?\n/i;
const TRIAL_RECORDS = 100;

export interface Dialect {
  readonly delimiter: string;
  readonly hasQuotes: boolean;
}

export interface TableRecord {
  readonly line: number;
  readonly lastLine: number;
  /** Without the spaces around them. At least one is not empty. */
  readonly cells: readonly string[];
  /** A quote that was not meant to open a cell has joined several lines into this record. */
  readonly hasStrayQuote: boolean;
}

export async function* readRecords(text: AsyncIterable<string>, dialect: Dialect): AsyncGenerator<TableRecord> {
  const records: TableRecord[] = [];
  let line = 1;
  let unfinishedLength = 0;
  // Records are taken here, because a stream that fails discards those that it holds.
  const take = (parsed: unknown): null => {
    const record = toRecord(parsed as RawRecord, line, dialect);
    if (record.cells.some(isFilled)) records.push(record);
    line = record.lastLine + 1;
    unfinishedLength = 0;
    return null;
  };
  const parser = new Parser({ ...optionsOf(dialect), raw: true, on_record: take });
  const failure = finished(parser.resume()).catch((error: unknown) => error);

  for await (const piece of text) {
    unfinishedLength += piece.length;
    if (await new Promise((resolve) => parser.write(piece, resolve))) break;
    if (unfinishedLength > ROW_LENGTH_MAX) throw rowTooLong(line);
    yield* records.splice(0);
  }
  parser.end();
  const error = await failure;
  if (error instanceof CsvError && error.code === 'CSV_QUOTE_NOT_CLOSED') {
    throw new LoadError(`line ${line}: a quote is never closed. If quotes are plain text here, give --no-quotes`);
  }
  if (error !== undefined) throw error;
  yield* records;
}

/** The delimiter that cuts the most lines into equally many cells. */
export function findDelimiter(head: string, hasQuotes: boolean): string {
  const hint = EXCEL_HINT.exec(head);
  if (hint !== null) return hint[1];
  const trials = DELIMITERS.map((delimiter) => {
    const options = { ...optionsOf({ delimiter, hasQuotes }), skip_empty_lines: true, skip_records_with_error: true };
    const widths = parse(head, { ...options, to: TRIAL_RECORDS }).map((cells) => cells.length);
    const width = commonest(widths.filter((each) => each > 1)) ?? 0;
    const lines = widths.filter((each) => each === width).length;
    // One line among many is a value in a table of one column.
    return { delimiter, width, lines: lines === 1 && widths.length > 1 && widths[0] === 1 ? 0 : lines };
  });
  const [best] = trials.sort((a, b) => b.lines - a.lines || b.width - a.width);
  return best.lines > 0 ? best.delimiter : ',';
}

/** Of equally common numbers, the smallest. */
export function commonest(numbers: readonly number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || a - b).at(0)?.[0];
}

export function isFilled(cell: string | undefined): boolean {
  return cell !== undefined && cell !== '';
}

interface RawRecord {
  readonly record: string[];
  readonly raw: string;
}

/** A quote within a cell, as in `5" disk`, is text. */
function optionsOf({ delimiter, hasQuotes }: Dialect): Options {
  const lenient = { ltrim: true, relax_quotes: true, relax_column_count: true };
  return { ...lenient, delimiter, quote: hasQuotes ? '"' : false, record_delimiter: '\n' };
}

function toRecord({ record, raw }: RawRecord, line: number, dialect: Dialect): TableRecord {
  const lastLine = line + countLineFeeds(raw) - (raw.endsWith('\n') ? 1 : 0);
  const isSuspect = lastLine > line && record.some((cell) => cell.startsWith('"') && cell.includes('\n'));
  const cells = record.map((cell) => cell.trim());
  return { line, lastLine, cells, hasStrayQuote: isSuspect && !isStrictlyQuoted(raw, dialect) };
}

function isStrictlyQuoted(raw: string, dialect: Dialect): boolean {
  try {
    parse(raw, { ...optionsOf(dialect), relax_quotes: false });
    return true;
  } catch {
    return false;
  }
}
