/** In characters. At three bytes each, a row still fits the body of one request. */
export const ROW_LENGTH_MAX = 32 * 1024 * 1024;
const EXCERPT_LENGTH_MAX = 60;

export interface Place {
  /** Where the row begins, from 1. */
  readonly line: number;
  /** Its number in a JSON array, from 1, since a whole array may be on one line. */
  readonly item?: number;
}

export interface DocumentRow extends Place {
  /** A JSON object on one line. */
  readonly source: string;
  readonly id?: string;
}

export interface RefusedRow extends Place {
  readonly refusal: string;
}

export type Row = DocumentRow | RefusedRow;

/** Tells the user of a choice that was made for them. */
export type Note = (message: string) => void;

/** Ends the load, where a refusal costs one row. Its message says all that the user needs. */
export class LoadError extends Error {}

export function describePlace({ line, item }: Place): string {
  return item === undefined ? `line ${line}` : `line ${line}, item ${item}`;
}

export function excerpt(text: string): string {
  return `[${text.length > EXCERPT_LENGTH_MAX ? `${text.slice(0, EXCERPT_LENGTH_MAX)}…` : text}]`;
}

export function rowTooLong(line: number): LoadError {
  return new LoadError(`line ${line}: the row is longer than ${ROW_LENGTH_MAX} characters, or is never closed`);
}
