/**
 * Where a column's values are in no order, every window's bounds hold nearly any value, and a look-up would decode them all.
 * There the values are also written as terms, with postings. That is done a run of windows at a time, which bounds the
 * memory of a merge, and lets each run be judged by its own order.
 */
import { DoubleList, IntList } from '../../encoding/lists.js';
import { BARE_TERMS } from '../../indexing/document-sink.js';
import { sortTerms } from '../../indexing/sort-terms.js';
import { TermHash } from '../../indexing/term-hash.js';
import { WINDOW_SHIFT } from '../../kernels/window.js';
import type { TermsInfo, ValueRunInfo } from '../directory.js';
import type { FileWriter } from '../file/file-writer.js';
import { TermsWriter } from '../terms/terms-writer.js';
import { encodeValue, valueTerm } from './value-terms.js';

const RUN_VALUES = 1 << 20;
const RUN_WINDOWS_MAX = 1024;
/** A run needs no terms if a look-up of a typical value decodes no more windows than this. */
const DECODED_WINDOWS_MAX = 24;

/** Of a window whose values differ. */
interface Spread {
  readonly min: number;
  readonly max: number;
  readonly sample: number;
}

export class ValueIndexWriter {
  private readonly runs: ValueRunInfo[] = [];

  // Of the current run.
  private from = 0;
  private to = 0;
  private spreads: Spread[] = [];
  private readonly docs = new IntList();
  private readonly values = new DoubleList();

  constructor(
    private readonly out: FileWriter,
    private readonly field: string,
    private readonly segmentDocs: number,
  ) {}

  /** Takes each window in turn. `counts` says how many of `values` each document has. */
  addWindow(counts: Int32Array, values: Float64Array, min: number, max: number): void {
    if (min < max) this.spreads.push({ min, max, sample: values[values.length >>> 1] });
    const base = this.to++ << WINDOW_SHIFT;
    for (let doc = 0, i = 0; i < values.length; doc++) {
      for (const first = i; i < first + counts[doc]; i++) {
        if (i > first && values[i] === values[i - 1]) continue;
        this.docs.push(base + doc);
        this.values.push(values[i]);
      }
    }
    if (this.values.length >= RUN_VALUES || this.to - this.from === RUN_WINDOWS_MAX) this.endRun();
  }

  finish(): ValueRunInfo[] {
    if (this.to > this.from) this.endRun();
    return this.runs;
  }

  private endRun(): void {
    const { from, to } = this;
    this.runs.push({ from, to, terms: this.needsTerms() ? this.writeTerms() : undefined });
    this.from = to;
    this.spreads = [];
    this.docs.length = this.values.length = 0;
  }

  private needsTerms(): boolean {
    let decoded = 0;
    for (const { sample } of this.spreads) {
      for (const { min, max } of this.spreads) decoded += Number(min <= sample && sample <= max);
    }
    return decoded > DECODED_WINDOWS_MAX * this.spreads.length;
  }

  private writeTerms(): TermsInfo {
    const { values } = this;
    const hash = new TermHash();
    const termOf = new Int32Array(values.length);
    for (let i = 0; i < termOf.length; i++) termOf[i] = hash.add(valueTerm, 0, encodeValue(values.values[i]));
    const { starts, docs } = groupByTerm(termOf, hash.size, this.docs.values);

    const terms = hash.list();
    const writer = new TermsWriter(this.out, this.field, BARE_TERMS, this.segmentDocs, undefined);
    for (const term of sortTerms(terms)) {
      for (let i = starts[term]; i < starts[term + 1]; i++) writer.postings.add(docs[i], 1);
      writer.finishTerm(terms.bytes, terms.starts[term], terms.starts[term + 1]);
    }
    return writer.finish();
  }
}

/** A counting sort. Term `t` is in `docs[starts[t]..starts[t + 1])`. */
function groupByTerm(
  termOf: Int32Array,
  termCount: number,
  docOf: Int32Array,
): { starts: Int32Array; docs: Int32Array } {
  const starts = new Int32Array(termCount + 1);
  for (let i = 0; i < termOf.length; i++) starts[termOf[i]]++;
  for (let term = 1; term <= termCount; term++) starts[term] += starts[term - 1];
  const docs = new Int32Array(termOf.length);
  for (let i = termOf.length - 1; i >= 0; i--) docs[--starts[termOf[i]]] = docOf[i];
  return { starts, docs };
}
