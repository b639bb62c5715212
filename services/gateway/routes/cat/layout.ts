// Chooses, sorts and prints the columns of a table.
import { illegalArgument } from '#shared/errors/common.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { Column } from './column.js';

export interface Heading {
  readonly name: string;
  readonly alignsRight: boolean;
}

export type Cells = readonly (string | undefined)[];

/** A column that is asked for by an alias is headed by that alias. */
export function chooseColumns<Row>(columns: readonly Column<Row>[], wanted: readonly string[]): Column<Row>[] {
  const chosen = wanted.flatMap((name) => {
    if (!name.includes('*')) return [{ ...columnNamed(columns, name), name }];
    const matches = wildcardMatcher(name);
    return columns.filter((column) => matches(column.name) || column.aliases.some(matches));
  });
  return [...new Map(chosen.map((column) => [column.name, column])).values()];
}

/** Each key is a column, with `:asc` or `:desc` or neither. Empty cells come first. */
export function rowOrder<Row>(columns: readonly Column<Row>[], keys: readonly string[]): (a: Row, b: Row) => number {
  const sorts = keys.map((key) => ({
    column: columnNamed(columns, key.replace(/:(asc|desc)$/, '')),
    sign: key.endsWith(':desc') ? -1 : 1,
  }));
  return (a, b) => {
    for (const { column, sign } of sorts) {
      const order = compare(column.value(a), column.value(b));
      if (order !== 0) return sign * order;
    }
    return 0;
  };
}

export function printTable(headings: readonly Heading[], lines: readonly Cells[], separator = ' '): string {
  const widths = headings.map((_, i) => lines.reduce((width, cells) => Math.max(width, cells[i]?.length ?? 0), 0));
  const pad = (cell: string | undefined = '', i: number): string => {
    if (headings[i].alignsRight) return cell.padStart(widths[i]);
    return i === headings.length - 1 ? cell : cell.padEnd(widths[i]);
  };
  return lines.map((cells) => `${cells.map(pad).join(separator)}\n`).join('');
}

export function printHelp<Row>(columns: readonly Column<Row>[]): string {
  const headings = ['name', 'aliases', 'description'].map((name) => ({ name, alignsRight: false }));
  const lines = columns.map(({ name, aliases, description }) => [name, aliases.join(','), description]);
  return printTable(headings, lines, ' | ');
}

function columnNamed<Row>(columns: readonly Column<Row>[], name: string): Column<Row> {
  const column = columns.find((each) => each.name === name) ?? columns.find((each) => each.aliases.includes(name));
  if (column === undefined) throw illegalArgument(`this table has no column [${name}]: ?help lists those that it has`);
  return column;
}

function compare(a: string | number | undefined, b: string | number | undefined): number {
  if (a === b) return 0;
  if (a === undefined) return -1;
  return b !== undefined && a < b ? -1 : 1;
}
