import { BYTE_UNITS, formatBytes, formatDuration, TIME_UNITS } from '../../reports/quantities.js';

/** What `?bytes` and `?time` ask for. Without them each amount takes the unit that suits it. */
export interface Units {
  readonly bytes?: keyof typeof BYTE_UNITS;
  readonly time?: keyof typeof TIME_UNITS;
}

export interface Column<Row> {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly description: string;
  readonly alignsRight: boolean;
  /** What the column sorts by. Undefined leaves the cell empty. */
  value(row: Row): string | number | undefined;
  cell(row: Row, units: Units): string | undefined;
}

/** `names` is the column's name and then its aliases, parted by spaces. */
type ColumnKind<Value> = <Row>(
  names: string,
  description: string,
  value: (row: Row) => Value | undefined,
) => Column<Row>;

function kind<Value extends string | number>(
  alignsRight: boolean,
  format: (value: Value, units: Units) => string,
): ColumnKind<Value> {
  return (names, description, value) => {
    const [name, ...aliases] = names.split(' ');
    return {
      name,
      aliases,
      description,
      alignsRight,
      value,
      cell(row, units) {
        const raw = value(row);
        return raw === undefined ? undefined : format(raw, units);
      },
    };
  };
}

export const text = kind<string | number>(false, String);
export const count = kind<number>(true, (amount) => String(Math.round(amount)));
export const decimal = kind<number>(true, (amount) => amount.toFixed(2));
/** A figure that is formatted already. */
export const figure = kind<string>(true, String);

export const bytes = kind<number>(true, (amount, { bytes: unit }) =>
  unit === undefined ? formatBytes(amount) : String(Math.floor(amount / BYTE_UNITS[unit])),
);

export const duration = kind<number>(true, (ms, { time: unit }) =>
  unit === undefined ? formatDuration(ms) : String(Math.floor(ms / TIME_UNITS[unit])),
);

/** Lends a column to a table whose rows hold the rows that it reads. */
export function reading<Outer, Inner>(column: Column<Inner>, part: (row: Outer) => Inner | undefined): Column<Outer> {
  return {
    ...column,
    value(row) {
      const inner = part(row);
      return inner === undefined ? undefined : column.value(inner);
    },
    cell(row, units) {
      const inner = part(row);
      return inner === undefined ? undefined : column.cell(inner, units);
    },
  };
}
