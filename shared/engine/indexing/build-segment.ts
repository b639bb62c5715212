import type { PageSink } from '../segment/file/pages.js';
import { PRIMARY_TERM, SEQ_NO, VERSION } from '../segment/metadata-fields.js';
import { SegmentWriter } from '../segment/segment-writer.js';
import { type AnalyzedBatch, type AnalyzedNumbers, type PackedBatch, unpackBatch } from './analyzed-batch.js';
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
export function buildSegment(accepted: readonly AcceptedBatch[], sink: PageSink): SegmentSize {
  let docCount = 0;
  const batches = accepted.map(({ analyzed, rows }): Share<AnalyzedBatch> => {
    const values = unpackBatch(analyzed);
    const docOf = new Int32Array(values.recordStarts.length - 1).fill(-1);
    for (let row = 0; row < rows.length; row += ROW.size) docOf[rows[row + ROW.slot]] = docCount++;
    return { values, docOf };
  });

  const writer = new SegmentWriter(sink, docCount, (stored) => {
    for (const { values, docOf } of batches) {
      const { records, recordStarts } = values;
      for (let slot = 0; slot < docOf.length; slot++) {
        if (docOf[slot] >= 0) stored.add(records, recordStarts[slot], recordStarts[slot + 1]);
      }
    }
  });
  for (const [field, shares] of byField(batches, (batch) => batch.terms)) invert(writer, field, shares);
  for (const [field, shares] of byField(batches, (batch) => batch.numbers)) writeNumbers(writer, field, shares);
  writeFromRows(writer, SEQ_NO, accepted, ROW.seqNo);
  writeFromRows(writer, PRIMARY_TERM, accepted, ROW.primaryTerm);
  writeFromRows(writer, VERSION, accepted, ROW.version);
  return { docCount, sizeBytes: writer.finish() };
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
  writer.writeColumn(field, (column) => {
    for (const { values: numbers, docOf } of shares) {
      const { slots, values, residuals } = numbers;
      for (let i = 0; i < slots.length; i++)
        if (docOf[slots[i]] >= 0) column.add(docOf[slots[i]], values[i], residuals[i]);
    }
  });
}

function writeFromRows(writer: SegmentWriter, field: string, batches: readonly AcceptedBatch[], offset: number): void {
  writer.writeColumn(field, (column) => {
    let doc = 0;
    for (const { rows } of batches) {
      for (let at = offset; at < rows.length; at += ROW.size) column.add(doc++, rows[at], 0);
    }
  });
}
