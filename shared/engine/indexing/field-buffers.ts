// What one field gathers while a batch is analysed.
import { illegalArgument } from '#shared/errors/common.js';
import { ByteWriter } from '../encoding/byte-writer.js';
import { DoubleList, IntList } from '../encoding/lists.js';
import { type Numeric, residualOf } from '../numeric.js';
import { ID } from '../segment/metadata-fields.js';
import type { AnalyzedNumbers, AnalyzedRows, AnalyzedTerms } from './analyzed-batch.js';
import { FIELD_NAMES, type NumberSink, TERM_BYTES_MAX, type TermSink, type TermsShape } from './document-sink.js';
import { TermHash } from './term-hash.js';
import type { WordReader } from './word-reader.js';

const POSITION_MAX = 2 ** 31 - 129;
const INITIAL_CAPACITY = 16;

export interface FieldBuffer {
  /** Whether the current unit has asked for the field. */
  isOpen: boolean;
  keepUnit(unit: number): void;
  dropUnit(): void;
}

const encoded = new ByteWriter();

export class TermsBuffer implements TermSink, FieldBuffer {
  isOpen = false;
  lastPosition = -1;
  private length = 0;
  /** Then its terms are not worth looking for. */
  private readonly isUnique: boolean;
  /** Where the terms are the mapping's own strings, which come with their hashes. */
  private readonly names: Map<string, number> | undefined;

  private readonly hash = new TermHash();
  private readonly units = new IntList(INITIAL_CAPACITY);
  private readonly tokenStarts = new IntList(INITIAL_CAPACITY);
  private readonly lengths = new IntList(INITIAL_CAPACITY);
  private readonly tokens = new IntList(INITIAL_CAPACITY);
  /** Unset while each token's position is just its place in its unit. */
  private positions: IntList | undefined;

  constructor(
    private readonly field: string,
    public shape: TermsShape,
    /** Unlike that of the batch's other fields. */
    private readonly number: number,
    private readonly words: WordReader | undefined,
  ) {
    this.tokenStarts.push(0);
    this.isUnique = field === ID;
    this.names = field === FIELD_NAMES ? new Map() : undefined;
  }

  get isEmpty(): boolean {
    return this.tokens.length === 0;
  }

  add(bytes: Uint8Array, length: number, position: number): void {
    this.addRange(bytes, 0, length, position);
  }

  addRange(bytes: Uint8Array, start: number, end: number, position: number): void {
    if (end - start > TERM_BYTES_MAX || position > POSITION_MAX) throw this.refuse(end - start);
    this.addToken(this.isUnique ? this.hash.append(bytes, start, end) : this.hash.add(bytes, start, end), position);
  }

  addText(text: string): void {
    const { words } = this;
    const known = this.names?.get(text);
    if (known !== undefined) return this.addToken(known, this.lastPosition + 1);
    const place = words?.placeOf(text) ?? -1;
    if (words && place >= 0) return this.addRange(words.bytes, place, place + text.length, this.lastPosition + 1);
    encoded.length = 0;
    encoded.text(text);
    this.add(encoded.bytes, encoded.length, this.lastPosition + 1);
    this.names?.set(text, this.tokens.values[this.tokens.length - 1]);
  }

  addPlainWords(text: string, start: number, position: number): number {
    const { tokens } = this;
    const before = tokens.length;
    const positions = this.positionsFrom(position);
    const stop = this.words?.read(text, start, this.number, this.hash, tokens) ?? start;
    const end = position + tokens.length - before;
    if (end === position) return stop;
    if (end - 1 > POSITION_MAX) throw this.refuse(0);
    if (positions !== undefined) for (let next = position; next < end; next++) positions.push(next);
    this.length += end - position;
    this.lastPosition = end - 1;
    return stop;
  }

  keepUnit(unit: number): void {
    if (this.length > 0) {
      this.units.push(unit);
      this.tokenStarts.push(this.tokens.length);
      this.lengths.push(this.length);
    }
    this.length = 0;
    this.lastPosition = -1;
  }

  dropUnit(): void {
    this.tokens.length = this.tokenStarts.values[this.units.length];
    if (this.positions !== undefined) this.positions.length = this.tokens.length;
    this.length = 0;
    this.lastPosition = -1;
  }

  finish(): AnalyzedTerms {
    return {
      field: this.field,
      shape: this.shape,
      ...this.hash.list(),
      units: this.units.view(),
      tokenStarts: this.tokenStarts.view(),
      lengths: this.lengths.view(),
      tokens: this.tokens.view(),
      positions: this.positions?.view() ?? new Int32Array(0),
    };
  }

  private addToken(term: number, position: number): void {
    this.positionsFrom(position)?.push(position);
    this.tokens.push(term);
    // Synonyms share a position, and make a document no longer.
    if (position !== this.lastPosition) this.length++;
    this.lastPosition = position;
  }

  /** The list of positions, if the next token's needs one. */
  private positionsFrom(position: number): IntList | undefined {
    const isImplied = position === this.tokens.length - this.tokenStarts.values[this.units.length];
    if (this.positions === undefined && this.shape.positions && !isImplied) this.positions = this.impliedPositions();
    return this.positions;
  }

  private impliedPositions(): IntList {
    const positions = new IntList();
    const starts = [...this.tokenStarts.view(), this.tokens.length];
    for (let i = 1; i < starts.length; i++) {
      for (let position = 0; position < starts[i] - starts[i - 1]; position++) positions.push(position);
    }
    return positions;
  }

  private refuse(length: number): Error {
    if (length <= TERM_BYTES_MAX)
      return illegalArgument(`field [${this.field}] has a position above [${POSITION_MAX}]`);
    const limit = `${length} bytes, where ${TERM_BYTES_MAX} are allowed`;
    return illegalArgument(`Document contains at least one immense term in field="${this.field}": ${limit}`);
  }
}

export class NumbersBuffer implements NumberSink, FieldBuffer {
  isOpen = false;

  private readonly units = new IntList(INITIAL_CAPACITY);
  private readonly values = new DoubleList();
  private readonly residuals = new IntList(INITIAL_CAPACITY);

  constructor(
    private readonly field: string,
    private readonly isIndexed: boolean,
  ) {}

  get isEmpty(): boolean {
    return this.values.length === 0;
  }

  add(value: Numeric): void {
    this.values.push(typeof value === 'number' ? value : Number(value));
    this.residuals.push(residualOf(value));
  }

  keepUnit(unit: number): void {
    if (this.values.length - this.units.length > 1) this.sortFrom(this.units.length);
    while (this.units.length < this.values.length) this.units.push(unit);
  }

  dropUnit(): void {
    this.values.length = this.residuals.length = this.units.length;
  }

  finish(): AnalyzedNumbers {
    return {
      field: this.field,
      isIndexed: this.isIndexed,
      units: this.units.view(),
      values: this.values.view(),
      residuals: this.residuals.view(),
    };
  }

  private sortFrom(start: number): void {
    const values = this.values.view().subarray(start);
    const residuals = this.residuals.view().subarray(start);
    if (residuals.every((residual) => residual === 0)) return void values.sort();
    const longs = Array.from(values, (value, i) => ({ value, residual: residuals[i] }));
    longs.sort((a, b) => a.value - b.value || a.residual - b.residual);
    longs.forEach(({ value, residual }, i) => {
      values[i] = value;
      residuals[i] = residual;
    });
  }
}

export class RowsBuffer implements FieldBuffer {
  isOpen = false;

  private readonly units = new IntList(INITIAL_CAPACITY);
  private readonly starts = new IntList(INITIAL_CAPACITY);
  private readonly rows = new ByteWriter();

  constructor(private readonly field: string) {
    this.starts.push(0);
  }

  add(row: Uint8Array): void {
    if (this.isOpen) throw illegalArgument(`Field [${this.field}] takes only one value in a document`);
    this.rows.array(row);
  }

  keepUnit(unit: number): void {
    this.units.push(unit);
    this.starts.push(this.rows.length);
  }

  dropUnit(): void {
    this.rows.length = this.starts.values[this.units.length];
  }

  finish(): AnalyzedRows {
    return { field: this.field, units: this.units.view(), starts: this.starts.view(), bytes: this.rows.view() };
  }
}
