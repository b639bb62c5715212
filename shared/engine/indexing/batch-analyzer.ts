import type { Json, JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { ByteWriter } from '../encoding/byte-writer.js';
import { IntList } from '../encoding/lists.js';
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';
import type { PlainParser } from '../mapping/document/plain-parser.js';
import type { Mapping, MappingAdditions } from '../mapping/mapping.js';
import { ID, NESTED_OFFSET, NESTED_PARENT, NESTED_PATH, NESTED_STORED, ROUTING } from '../segment/metadata-fields.js';
import { copyRecord, writeRecord } from '../segment/stored/record.js';
import { packBatch, type PackedBatch } from './analyzed-batch.js';
import { BARE_TERMS, type DocumentSink, type NumberSink, type TermsShape } from './document-sink.js';
import { type FieldBuffer, NumbersBuffer, RowsBuffer, TermsBuffer } from './field-buffers.js';
import { WordReader } from './word-reader.js';

/** A document where it lies: its id, its routing if it has any, and its source, end to end. */
export interface PlacedDocument {
  readonly bytes: Buffer;
  readonly idStart: number;
  readonly idEnd: number;
  readonly sourceStart: number;
  readonly end: number;
  readonly id: string;
  readonly routing: string | undefined;
  readonly source: Buffer;
}

/** Parses and analyses documents into one batch. Each call of `add` or `skip` takes the next slot. */
export class BatchAnalyzer implements DocumentSink {
  private readonly termsByField = new Map<string, TermsBuffer>();
  private readonly numbersByField = new Map<string, NumbersBuffer>();
  private readonly rowsByField = new Map<string, RowsBuffer>();
  private readonly records: ByteWriter;
  private readonly recordStarts = new IntList();
  private readonly unitStarts = new IntList();
  private unitCount = 0;
  private readonly additions: MappingAdditions;
  private readonly words: WordReader | undefined;
  private readonly plain: PlainParser | undefined;

  // Of the current document.
  identity: DocumentSink['identity'];
  private readonly open: FieldBuffer[] = [];
  private stored: Map<string, Json[]> | undefined;

  constructor(
    private readonly mapping: Mapping,
    /** Makes it faster, and then it lasts only as long as the workspace's present scope. */
    workspace?: Workspace,
    /** Holds the documents that `addFrom` will be given. */
    documents?: Buffer,
  ) {
    const expectedBytes = documents?.length ?? 1024;
    this.records = new ByteWriter(expectedBytes);
    this.words = workspace && new WordReader(workspace, expectedBytes);
    this.plain = workspace && documents && mapping.plainParser(documents, workspace);
    this.recordStarts.push(0);
    this.unitStarts.push(0);
    this.additions = mapping.newAdditions();
  }

  /** Throws if the document is refused, which leaves its slot empty. */
  add(id: string, routing: string | undefined, json: Buffer): void {
    let isKept = false;
    this.identity = { id, routing };
    try {
      this.terms(ID, BARE_TERMS).addText(id);
      if (routing !== undefined) this.terms(ROUTING, BARE_TERMS).addText(routing);
      this.keepRecord(id, routing, this.mapping.parse(id, json, this, this.additions));
      isKept = true;
    } finally {
      this.endDocument(isKept);
    }
  }

  /** As `add`, but a plain document needs no string for its id and no view of its source. */
  addFrom(document: PlacedDocument): void {
    const { plain } = this;
    const { bytes, idStart, idEnd, sourceStart, end, routing } = document;
    if (!plain?.read(sourceStart, end)) return this.add(document.id, routing, document.source);
    let isKept = false;
    this.identity = document;
    try {
      this.terms(ID, BARE_TERMS).addRange(bytes, idStart, idEnd, 0);
      if (routing !== undefined) this.terms(ROUTING, BARE_TERMS).addText(routing);
      plain.index(this, document);
      if (routing === undefined && this.stored === undefined) copyRecord(this.records, bytes, idStart, idEnd, end);
      else this.keepRecord(document.id, routing, document.source);
      isKept = true;
    } finally {
      this.words?.forget();
      this.endDocument(isKept);
    }
  }

  skip(): void {
    this.endDocument(false);
  }

  /** The mapping of the fields that the batch brought. Undefined if there are none. */
  newFields(): JsonObject | undefined {
    return this.additions.toJson();
  }

  finish(): PackedBatch {
    return packBatch({
      records: this.records.view(),
      recordStarts: this.recordStarts.view(),
      unitStarts: this.unitStarts.view(),
      terms: [...this.termsByField.values()].filter((buffer) => !buffer.isEmpty).map((buffer) => buffer.finish()),
      numbers: [...this.numbersByField.values()].filter((buffer) => !buffer.isEmpty).map((buffer) => buffer.finish()),
      rows: [...this.rowsByField.values()].map((buffer) => buffer.finish()),
    });
  }

  locate(text: string, place: Pointer): void {
    this.words?.adopt(text, place);
  }

  terms(field: string, shape: TermsShape): TermsBuffer {
    let buffer = this.termsByField.get(field);
    if (buffer === undefined) {
      buffer = new TermsBuffer(field, shape, this.termsByField.size, this.words);
      this.termsByField.set(field, buffer);
    }
    // A document that was refused may have mapped the field as another type.
    if (buffer.isEmpty) buffer.shape = shape;
    this.opened(buffer);
    return buffer;
  }

  numbers(field: string, isIndexed = false): NumberSink {
    let buffer = this.numbersByField.get(field);
    if (buffer === undefined) this.numbersByField.set(field, (buffer = new NumbersBuffer(field, isIndexed)));
    this.opened(buffer);
    return buffer;
  }

  row(field: string, bytes: Uint8Array): void {
    let buffer = this.rowsByField.get(field);
    if (buffer === undefined) this.rowsByField.set(field, (buffer = new RowsBuffer(field)));
    buffer.add(bytes);
    this.opened(buffer);
  }

  store(field: string, value: Json): void {
    const unit = this.unitCount - this.unitStarts.values[this.unitStarts.length - 1];
    if (unit === 0) this.keep(field, value);
    else this.keep(NESTED_STORED, [unit, field, value]);
  }

  private keep(field: string, value: Json): void {
    const values = (this.stored ??= new Map<string, Json[]>()).get(field);
    if (values === undefined) this.stored.set(field, [value]);
    else values.push(value);
  }

  beginNested(path: string, parent: number, offset: number): void {
    this.endUnit(true);
    const root = this.unitStarts.values[this.unitStarts.length - 1];
    this.terms(NESTED_PATH, BARE_TERMS).addText(path);
    this.numbers(NESTED_PARENT).add(this.unitCount - root - parent);
    this.numbers(NESTED_OFFSET).add(offset);
  }

  private keepRecord(id: string, routing: string | undefined, source: Buffer): void {
    const fields = this.stored && stringify(Object.fromEntries(this.stored));
    writeRecord(this.records, { id, routing, fields, source });
  }

  private opened(buffer: FieldBuffer): void {
    if (!buffer.isOpen) this.open.push(buffer);
    buffer.isOpen = true;
  }

  /** The units that a refused document has ended already stay in the batch, and get into no segment. */
  private endDocument(isKept: boolean): void {
    this.endUnit(isKept);
    this.stored = undefined;
    this.recordStarts.push(this.records.length);
    this.unitStarts.push(this.unitCount);
  }

  private endUnit(isKept: boolean): void {
    for (let buffer = this.open.pop(); buffer !== undefined; buffer = this.open.pop()) {
      buffer.isOpen = false;
      if (isKept) buffer.keepUnit(this.unitCount);
      else buffer.dropUnit();
    }
    this.unitCount++;
  }
}
