// CSV and TSV: a document for each row, with a field for each cell that is not empty.
import type { LoadOptions } from '../options.js';
import { peek } from '../peek.js';
import { excerpt, LoadError, type Note, type Row } from '../row.js';
import { type DecimalMark, encodeCell, PLACEHOLDER } from './cells.js';
import { CODE, type Column, type FieldTypes, Sample } from './columns.js';
import { findHeader, findUnnamedCell } from './header.js';
import { findDelimiter, readRecords, type TableRecord } from './records.js';
import { hasTotalsLabel, Totals } from './totals.js';

/** In characters: how much of a table decides its header and its columns' types. */
const SAMPLE_LENGTH = 1024 * 1024;

export async function* readTable(
  head: string,
  text: AsyncIterable<string>,
  { table: options, idField }: LoadOptions,
  fields: FieldTypes,
  note: Note,
): AsyncGenerator<Row> {
  const { hasQuotes, delimiter = findDelimiter(head, hasQuotes) } = options;
  const records = await peek(readRecords(text, { delimiter, hasQuotes }), SAMPLE_LENGTH, lengthOf);
  if (records.head.length === 0) return;
  const header = findHeader(records.head, options, note);
  const { names } = header;
  checkColumnsExist([...options.types.keys(), ...(idField === undefined ? [] : [idField])], names);

  const isData = ({ line, cells }: TableRecord): boolean =>
    line > header.line && !repeatsNames(cells, names) && !hasTotalsLabel(cells) && !faultOfShape(cells, names);
  const sample = new Sample(names, records.head.filter(isData), options, fields, note);
  const mark = sample.decimalMark(delimiter);
  const idColumn = idField ?? '_id';
  // No document may hold a field named `_id`.
  const columns = sample.columns(mark).filter(({ name }) => name !== '_id' || name !== idColumn);
  note(`columns: ${columns.map(({ name, type }) => `${name} (${type})`).join(', ')}`);

  const encoder = new RowEncoder(names, columns, mark, names.indexOf(idColumn), note);
  const totals = new Totals(columns, mark);
  for await (const record of records.all) {
    const { line, cells } = record;
    if (line <= header.line) continue;
    if (repeatsNames(cells, names)) note(`line ${line}: left out a repeat of the column names`);
    else if (totals.areIn(cells)) note(`line ${line}: left out the totals of the rows above`);
    else {
      totals.add(cells);
      yield encoder.encode(record);
    }
  }
}

class RowEncoder {
  private readonly keys: readonly string[];
  private readonly withPlaceholders = new Set<Column>();

  constructor(
    private readonly names: readonly string[],
    private readonly columns: readonly Column[],
    private readonly mark: DecimalMark,
    /** -1 if the node makes the ids. */
    private readonly idPosition: number,
    private readonly note: Note,
  ) {
    this.keys = names.map((name) => `${JSON.stringify(name)}:`);
  }

  encode({ line, lastLine, cells, hasStrayQuote }: TableRecord): Row {
    if (hasStrayQuote) {
      return {
        line,
        refusal: `a stray quote joins lines ${line} to ${lastLine}. If quotes are plain text, give --no-quotes`,
      };
    }
    const fault = faultOfShape(cells, this.names);
    if (fault !== undefined) return { line, refusal: fault };
    const id = this.idPosition < 0 ? undefined : cells[this.idPosition];
    if (id === '') return { line, refusal: `the id column ${excerpt(this.names[this.idPosition])} is empty` };

    const members: string[] = [];
    for (const column of this.columns) {
      const cell = cells[column.position];
      if (cell === '' || this.isPlaceholder(cell, column, line)) continue;
      const isCode = column.isGuessed && column.type !== 'text' && CODE.test(cell);
      const value = isCode ? undefined : encodeCell(cell, column.type, this.mark);
      if (value === undefined) return { line, refusal: misfit(cell, column) };
      members.push(this.keys[column.position] + value);
    }
    if (members.length === 0 && id === undefined) return { line, refusal: 'the row has placeholders, and no value' };
    return { line, id, source: `{${members.join(',')}}` };
  }

  private isPlaceholder(cell: string, column: Column, line: number): boolean {
    if (column.type === 'text' || !PLACEHOLDER.test(cell)) return false;
    if (!this.withPlaceholders.has(column)) {
      this.note(`line ${line}: ${excerpt(cell)} in column ${excerpt(column.name)} is read as no value, here and below`);
    }
    this.withPlaceholders.add(column);
    return true;
  }
}

function misfit(cell: string, { name, type, isGuessed }: Column): string {
  const advice = isGuessed ? ', as the first rows are. --type sets another type' : '';
  return `${excerpt(cell)} in column ${excerpt(name)} is not of type ${type}${advice}`;
}

function faultOfShape(cells: readonly string[], names: readonly string[]): string | undefined {
  if (cells.length < names.length) {
    return `the row that begins with ${excerpt(cells[0])} has ${cells.length} of the ${names.length} columns`;
  }
  const unnamed = findUnnamedCell(cells, names);
  return unnamed < 0 ? undefined : `${excerpt(cells[unnamed])} is in column ${unnamed + 1}, which has no name`;
}

/** As where exports were joined. In a single column, the name may well be a value too. */
function repeatsNames(cells: readonly string[], names: readonly string[]): boolean {
  return names.length > 1 && names.every((name, position) => cells[position] === name);
}

function checkColumnsExist(wanted: readonly string[], names: readonly string[]): void {
  const missing = wanted.find((name) => !names.includes(name));
  if (missing !== undefined) throw new LoadError(`there is no column [${missing}], only [${names.join(', ')}]`);
}

function lengthOf({ cells }: TableRecord): number {
  return cells.reduce((sum, cell) => sum + cell.length + 1, 0);
}
