// How a cell's text becomes a JSON value. Numbers stay text throughout, so that no digit is lost.

export const COLUMN_TYPES = ['text', 'integer', 'decimal', 'boolean', 'date'] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];
export type DecimalMark = '.' | ',';

export const ISO_DATE = /^\d{4}-\d\d-\d\d(?:T\d|$)/;
export const BOOLEAN = /^(?:true|false)$/i;
/** What stands for no value, in a column that is not text. */
export const PLACEHOLDER = /^(?:#?n\/a|na|nan|null|none|\\N|[-–—])$/i;

/** Sign, whole part with or without marks between its thousands, fraction and exponent. */
const NUMBERS: Record<DecimalMark, RegExp> = {
  '.': /^([-+−]?)(\d*|[1-9]\d{0,2}(?:[,'’\u00a0\u202f]\d{3})+)(?:\.(\d+))?([eE][-+]?\d{1,3})?$/,
  ',': /^([-+−]?)(\d*|[1-9]\d{0,2}(?:[.'’\u00a0\u202f]\d{3})+)(?:,(\d+))?([eE][-+]?\d{1,3})?$/,
};

/** The number in JSON's spelling, if the cell is one. */
export function readNumber(cell: string, mark: DecimalMark): string | undefined {
  const match = NUMBERS[mark].exec(cell);
  if (match === null) return undefined;
  const [, sign, whole, fraction = '', exponent = ''] = match;
  if (whole === '' && fraction === '') return undefined;
  const digits = whole.replace(/^0+|\D/g, '') || '0';
  return (sign === '' || sign === '+' ? '' : '-') + digits + (fraction && `.${fraction}`) + exponent;
}

/** With either decimal mark. */
export function isNumber(cell: string): boolean {
  return (readNumber(cell, '.') ?? readNumber(cell, ',')) !== undefined;
}

export function isWhole(number: string): boolean {
  return !/[.eE]/.test(number);
}

/** JSON text, or undefined if the cell is not of that type. The node judges dates, by their field's format. */
export function encodeCell(cell: string, type: ColumnType, mark: DecimalMark): string | undefined {
  if (type === 'text' || type === 'date') return JSON.stringify(cell);
  if (type === 'boolean') return BOOLEAN.test(cell) ? cell.toLowerCase() : undefined;
  const number = readNumber(cell, mark);
  if (number === undefined) return undefined;
  // A new field takes its type from its first value, and `4` would make one that cuts off fractions.
  if (type === 'decimal') return isWhole(number) ? `${number}.0` : number;
  const integer = number.replace(/\.0+$/, '');
  return isWhole(integer) ? integer : undefined;
}
