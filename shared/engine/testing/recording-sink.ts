import type { Json } from '#shared/json/json.js';
import type { DocumentSink, NumberSink, TermSink } from '../indexing/document-sink.js';
import type { Numeric } from '../numeric.js';

/** For tests: keeps what it is given, by field. */
export class RecordingSink implements DocumentSink {
  readonly termsByField = new Map<string, RecordedTerms>();
  readonly numbersByField = new Map<string, Numeric[]>();
  readonly rows = new Map<string, Buffer>();
  readonly stored = new Map<string, Json[]>();
  readonly nested: { path: string; parent: number; offset: number }[] = [];

  terms(field: string): RecordedTerms {
    const terms = this.termsByField.get(field) ?? new RecordedTerms();
    this.termsByField.set(field, terms);
    return terms;
  }

  numbers(field: string): NumberSink {
    return { add: (value) => this.numbersByField.set(field, [...(this.numbersByField.get(field) ?? []), value]) };
  }

  row(field: string, bytes: Uint8Array): void {
    this.rows.set(field, Buffer.from(bytes));
  }

  store(field: string, value: Json): void {
    this.stored.set(field, [...(this.stored.get(field) ?? []), value]);
  }

  beginNested(path: string, parent: number, offset: number): void {
    this.nested.push({ path, parent, offset });
  }

  /** The field's numbers, or else its terms as text. */
  values(field: string): (Numeric | string)[] {
    return this.numbersByField.get(field) ?? this.terms(field).bytes.map(String);
  }
}

export class RecordedTerms implements TermSink {
  readonly bytes: Buffer[] = [];
  readonly positions: number[] = [];

  get lastPosition(): number {
    return this.positions.at(-1) ?? -1;
  }

  add(bytes: Uint8Array, length: number, position: number): void {
    this.bytes.push(Buffer.from(bytes.subarray(0, length)));
    this.positions.push(position);
  }

  addText(text: string): void {
    this.add(Buffer.from(text), Buffer.byteLength(text), this.lastPosition + 1);
  }
}
