import type { Workspace } from '../kernels/workspace.js';
import type { ColumnWriter } from '../segment/columns/column-writer.js';
import type { PageSink } from '../segment/file/pages.js';
import { PRIMARY_TERM, SEQ_NO, VERSION } from '../segment/metadata-fields.js';
import { SegmentWriter } from '../segment/segment-writer.js';
import { EMPTY_RECORD } from '../segment/stored/record.js';
import type { StoredWriter } from '../segment/stored/stored-writer.js';
import {
  type AnalyzedBatch,
  type AnalyzedNumbers,
  type AnalyzedRows,
  type PackedBatch,
  unpackBatch,
} from './analyzed-batch.js';
import { invert, type Share } from './invert.js';

/** The numbers in a row of `AcceptedBatch.rows`. */
export const ROW = { slot: 0, seqNo: 1, primaryTerm: 2, version: 3, size: 4 } as const;

export interface AcceptedBatch {
  readonly analyzed: PackedBatch;
  /** A row for each document that the shard took, by ascending slot. */
  readonly rows: Float64Array;
}

export interface SegmentSize {
  readonly docCount: number;
  readonly sizeBytes: number;
}

/** Writes the batches' documents, in order, as one segment. It uses the batches up. */
export function buildSegment(accepted: readonly AcceptedBatch[], sink: PageSink, workspace: Workspace): SegmentSize {
  let docCount = 0;
  const batches: Batch[] = [];
  for (const { analyzed, rows } of accepted) {
    const values = unpackBatch(analyzed);
    const docOf = new Int32Array(values.unitStarts[values.unitStarts.length - 1]).fill(-1);
    docCount = numberUnits(values.unitStarts, rows, docCount, docOf);
    batches.push({ values, docOf, rows });
  }

  const writer = new SegmentWriter(sink, workspace, docCount, (stored) =>
    batches.forEach((batch) => addRecords(stored, batch)),
  );
  for (const [field, shares] of byField(batches, (batch) => batch.terms)) invert(writer, field, shares);
  for (const [field, shares] of byField(batches, (batch) => batch.numbers)) writeNumbers(writer, field, shares);
  for (const [field, shares] of byField(batches, (batch) => batch.rows)) writeRows(writer, field, shares);
  writeFromRows(writer, SEQ_NO, batches, ROW.seqNo);
  writeFromRows(writer, PRIMARY_TERM, batches, ROW.primaryTerm);
  writeFromRows(writer, VERSION, batches, ROW.version);
  return { docCount, sizeBytes: writer.finish() };
}

interface Batch extends Share<AnalyzedBatch>, Pick<AcceptedBatch, 'rows'> {}

// The loops stand in functions of their own. V8 would compile one in a closure anew for each segment.

/** Returns the next document. */
function numberUnits(unitStarts: Int32Array, rows: Float64Array, firstDoc: number, docOf: Int32Array): number {
  let doc = firstDoc;
  for (let row = 0; row < rows.length; row += ROW.size) {
    const slot = rows[row + ROW.slot];
    for (let unit = unitStarts[slot]; unit < unitStarts[slot + 1]; unit++) docOf[unit] = doc++;
  }
  return doc;
}

function addRecords(stored: StoredWriter, { values: { records, recordStarts, unitStarts }, rows }: Batch): void {
  const slotCount = recordStarts.length - 1;
  const isPlain = rows.length === slotCount * ROW.size && unitStarts[slotCount] === slotCount;
  if (isPlain) return stored.addAll(records, recordStarts);
  for (let row = 0; row < rows.length; row += ROW.size) {
    const slot = rows[row + ROW.slot];
    stored.add(records, recordStarts[slot], recordStarts[slot + 1]);
    for (let unit = unitStarts[slot] + 1; unit < unitStarts[slot + 1]; unit++)
      stored.add(EMPTY_RECORD, 0, EMPTY_RECORD.length);
  }
}

function byField<Values extends { readonly field: string }>(
  batches: readonly Share<AnalyzedBatch>[],
  fieldsOf: (batch: AnalyzedBatch) => readonly Values[],
): Map<string, Share<Values>[]> {
  const grouped = new Map<string, Share<Values>[]>();
  for (const { values: batch, docOf } of batches) {
    for (const values of fieldsOf(batch)) {
      if (!grouped.has(values.field)) grouped.set(values.field, []);
      grouped.get(values.field)?.push({ values, docOf });
    }
  }
  return grouped;
}

function writeNumbers(writer: SegmentWriter, field: string, shares: readonly Share<AnalyzedNumbers>[]): void {
  const isIndexed = shares.some(({ values }) => values.isIndexed);
  writer.writeColumn(field, (column) => shares.forEach((share) => addNumbers(column, share)), isIndexed);
}

function addNumbers(
  column: ColumnWriter,
  { values: { units, values, residuals }, docOf }: Share<AnalyzedNumbers>,
): void {
  for (let i = 0; i < units.length; i++) if (docOf[units[i]] >= 0) column.add(docOf[units[i]], values[i], residuals[i]);
}

function writeRows(writer: SegmentWriter, field: string, shares: readonly Share<AnalyzedRows>[]): void {
  writer.writeRows(field, (out) => {
    for (const { values, docOf } of shares) {
      const { units, starts, bytes } = values;
      for (let i = 0; i < units.length; i++)
        if (docOf[units[i]] >= 0) out.add(docOf[units[i]], bytes.subarray(starts[i], starts[i + 1]));
    }
  });
}

function writeFromRows(writer: SegmentWriter, field: string, batches: readonly Batch[], offset: number): void {
  writer.writeColumn(field, (column) => batches.forEach((batch) => addFromRows(column, batch, offset)));
}

function addFromRows(column: ColumnWriter, { values: { unitStarts }, docOf, rows }: Batch, offset: number): void {
  for (let row = 0; row < rows.length; row += ROW.size) {
    const slot = rows[row + ROW.slot];
    for (let unit = unitStarts[slot]; unit < unitStarts[slot + 1]; unit++)
      column.add(docOf[unit], rows[row + offset], 0);
  }
}
