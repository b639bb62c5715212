// What each column holds: as the user says, else as the index maps it, else as its first rows suggest.
import type { TableOptions } from '../options.js';
import { excerpt, LoadError, type Note } from '../row.js';
import {
  BOOLEAN,
  type ColumnType,
  type DecimalMark,
  ISO_DATE,
  isNumber,
  isWhole,
  PLACEHOLDER,
  readNumber,
} from './cells.js';
import { isFilled, type TableRecord } from './records.js';

/** Postal codes, telephone numbers and the like, which would lose something as numbers. */
export const CODE = /^(?:0\d+|\+\d{7,}|\d{19,})$/;
const LOCAL_DATE = /^(?:\d{1,2}[-./ ](?:\d{1,2}|\p{L}{3,9})[-./ ]\d{2,4}(?: |$)|\d{4}[-./]\d\d?[-./]\d)/u;
/** Spreadsheets count days from 1900. These are 1982 to 2064, under a name that suggests a date. */
const DAY_NUMBER = /^[3-5]\d{4}(?:[.,]\d+)?$/;
const NAME_OF_DATE = /dat[eu]|day|time|when|seen|created|updated|born|[ _](?:at|on)$/i;
/** With more values of another kind than this share, or than one, a column is text and not a column with mistakes. */
const MISFIT_SHARE_MAX = 0.02;

const TYPES_OF_FIELDS = new Map<string, ColumnType>([
  ...['byte', 'short', 'integer', 'long', 'unsigned_long'].map((type) => [type, 'integer'] as const),
  ...['half_float', 'float', 'double', 'scaled_float', 'rank_feature'].map((type) => [type, 'decimal'] as const),
  ['boolean', 'boolean'],
  ['date', 'date'],
  ['date_nanos', 'date'],
]);

export interface Column {
  readonly name: string;
  readonly position: number;
  readonly type: ColumnType;
  readonly isGuessed: boolean;
}

/** The type of each field that the index has, by its dotted path. */
export type FieldTypes = ReadonlyMap<string, string>;

interface Value {
  readonly line: number;
  readonly text: string;
}

/** The first rows of a table. */
export class Sample {
  constructor(
    private readonly names: readonly string[],
    private readonly rows: readonly TableRecord[],
    private readonly options: TableOptions,
    private readonly fields: FieldTypes,
    private readonly note: Note,
  ) {}

  /** `1,234` has two readings. Other numbers of the file must settle which, or the user. */
  decimalMark(delimiter: string): DecimalMark {
    if (this.options.decimalMark !== undefined) return this.options.decimalMark;
    const values = this.names.flatMap((name, position) =>
      this.mayHoldNumbers(name, position) ? this.valuesOf(position) : [],
    );
    const needingPoint = values.filter(({ text }) => readNumber(text, ',') === undefined && isNumber(text));
    const needingComma = values.filter(({ text }) => readNumber(text, '.') === undefined && isNumber(text));
    if (needingComma.length > needingPoint.length) {
      this.note(
        `line ${needingComma[0].line}: ${excerpt(needingComma[0].text)} shows that the decimal mark is a comma`,
      );
      return ',';
    }
    if (needingPoint.length > 0) return '.';

    // Semicolons are the custom where a point parts thousands.
    const doubtful = values.find(({ text }) => (delimiter === ';' ? /[.,]/ : /,/).test(text) && isNumber(text));
    if (doubtful === undefined) return '.';
    throw new LoadError(
      `line ${doubtful.line}: ${excerpt(doubtful.text)} may have a fraction or thousands. ` +
        'Say which with --decimal-mark . or --decimal-mark ,',
    );
  }

  columns(mark: DecimalMark): Column[] {
    return this.names.flatMap((name, position) => {
      if (!isFilled(name)) return [];
      const known = this.knownType(name);
      const type = known ?? this.guessType(name, this.valuesOf(position), mark);
      return { name, position, type, isGuessed: known === undefined };
    });
  }

  private knownType(name: string): ColumnType | undefined {
    const fieldType = this.fields.get(name);
    return (
      this.options.types.get(name) ?? (fieldType === undefined ? undefined : (TYPES_OF_FIELDS.get(fieldType) ?? 'text'))
    );
  }

  private mayHoldNumbers(name: string, position: number): boolean {
    const known = this.knownType(name);
    if (known !== undefined) return known === 'integer' || known === 'decimal';
    const values = this.valuesOf(position);
    return values.filter(({ text }) => isNumber(text)).length > values.length / 2;
  }

  private valuesOf(position: number): Value[] {
    const values = this.rows.map(({ line, cells }) => ({ line, text: cells[position] }));
    return values.filter(({ text }) => isFilled(text) && !PLACEHOLDER.test(text));
  }

  private guessType(name: string, values: readonly Value[], mark: DecimalMark): ColumnType {
    if (values.some(({ text }) => CODE.test(text))) return 'text';
    if (this.holds('numbers', name, values, (text) => readNumber(text, mark) !== undefined)) {
      if (NAME_OF_DATE.test(name) && values.every(({ text }) => DAY_NUMBER.test(text))) {
        this.note(
          `line ${values[0].line}: ${excerpt(values[0].text)} in column ${excerpt(name)} is sent as a number. ` +
            "If it is a spreadsheet's number for a date, export the column as YYYY-MM-DD",
        );
      }
      return values.every(({ text }) => isWhole(readNumber(text, mark) ?? '')) ? 'integer' : 'decimal';
    }
    if (this.holds('booleans', name, values, (text) => BOOLEAN.test(text))) return 'boolean';
    if (this.holds('dates', name, values, (text) => ISO_DATE.test(text))) return 'date';
    if (values.length > 0 && values.every(({ text }) => LOCAL_DATE.test(text))) {
      this.note(
        `line ${values[0].line}: ${excerpt(values[0].text)} is no ISO date, so column ${excerpt(name)} is sent as text. ` +
          'To have dates, first map the field as a date with that format',
      );
    }
    return 'text';
  }

  private holds(kind: string, name: string, values: readonly Value[], fits: (text: string) => boolean): boolean {
    const misfits = values.filter(({ text }) => !fits(text));
    if (misfits.length >= values.length / 2) return false;
    if (misfits.length <= Math.max(1, values.length * MISFIT_SHARE_MAX)) return true;
    this.note(
      `line ${misfits[0].line}: column ${excerpt(name)} has ${misfits.length} values such as ${excerpt(misfits[0].text)} ` +
        `among its ${kind}, so it is sent as text. --type overrides that`,
    );
    return false;
  }
}
