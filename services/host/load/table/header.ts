// Which row names the columns. Spreadsheets put titles above it.
import type { TableOptions } from '../options.js';
import { excerpt, LoadError, type Note } from '../row.js';
import { ISO_DATE, isNumber } from './cells.js';
import { commonest, isFilled, type TableRecord } from './records.js';

const TITLE_ROWS_MAX = 30;
const YEAR = /^(?:19|20)\d\d$/;
const WAYS_OUT = 'Give the line of the column names with --header-line, or the names with --columns';

export interface Header {
  /** The rows are below this line. */
  readonly line: number;
  /** Empty for a column without a name, but for none at the end. */
  readonly names: readonly string[];
}

export function findHeader(sample: readonly TableRecord[], { headerLine, columns }: TableOptions, note: Note): Header {
  if (columns !== undefined) return { line: headerLine ?? 0, names: checkNames(columns, '--columns') };
  const header = headerLine === undefined ? belowTitles(sample, note) : sample.find(({ line }) => line === headerLine);
  if (header === undefined) throw new LoadError(`no row begins on line ${headerLine}, which --header-line gives`);

  const rows = sample.filter(({ line }) => line > header.line);
  const names = header.cells.slice(0, header.cells.findLastIndex(isFilled) + 1).map(onOneLine);
  // Data frames are saved with their row labels under no name.
  if (names[0] === '' && rows.some(({ cells }) => isFilled(cells[0]))) names[0] = 'column_1';
  const unnamed = rows.map(({ cells }) => findUnnamedCell(cells, names)).filter((column) => column >= 0);
  if (unnamed.length > 1 && unnamed.length > rows.length / 2) {
    throw new LoadError(`line ${header.line} has no name for column ${unnamed[0] + 1}, which has values. ${WAYS_OUT}`);
  }
  return { line: header.line, names: checkNames(names, `line ${header.line}`) };
}

/** The position of the first value that is in no named column, or -1. */
export function findUnnamedCell(cells: readonly string[], names: readonly string[]): number {
  return cells.findIndex((cell, column) => isFilled(cell) && !isFilled(names[column]));
}

/** A title fills at most half as many cells as most rows do. */
function countTitles(sample: readonly TableRecord[]): number {
  const counts = sample.map(({ cells }) => cells.filter(isFilled).length);
  const usual = commonest(counts.filter((count) => count > 1)) ?? 1;
  const titles = counts.findIndex((count) => count > usual / 2);
  // In a table of one column, the rows above the first stray delimiter are no titles.
  const rest = sample.slice(titles);
  return rest.filter(({ cells }) => cells.length === 1).length >= rest.length / 2 ? 0 : titles;
}

function belowTitles(sample: readonly TableRecord[], note: Note): TableRecord {
  const titles = countTitles(sample);
  if (titles > TITLE_ROWS_MAX) throw new LoadError(`the first rows are too short to be column names. ${WAYS_OUT}`);

  const header = sample[titles];
  const value = header.cells.find(looksLikeValue);
  if (value !== undefined) {
    throw new LoadError(`line ${header.line} has ${excerpt(value)} where a column's name should be. ${WAYS_OUT}`);
  }
  for (const { line, cells } of sample.slice(0, titles)) {
    note(`line ${line}: left out ${excerpt(cells.filter(isFilled).join(' '))}, a title above the column names`);
  }
  return header;
}

function looksLikeValue(cell: string): boolean {
  return !YEAR.test(cell) && (ISO_DATE.test(cell) || isNumber(cell));
}

function onOneLine(name: string): string {
  return name.replace(/\s+/g, ' ');
}

function checkNames(names: readonly string[], where: string): readonly string[] {
  const seen = new Set<string>();
  for (const name of names.filter(isFilled)) {
    if (/\p{Cc}/u.test(name)) {
      throw new LoadError(`${where} has control characters: the file is not text, or needs its --encoding`);
    }
    if (seen.has(name)) throw new LoadError(`${where} names two columns ${excerpt(name)}. ${WAYS_OUT}`);
    seen.add(name);
  }
  return names;
}
