// BM25 as Elasticsearch computes it: in single precision, from one-byte lengths, and with the factor `k1 + 1`.
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';
import { LENGTH_OF_NORM } from '../segment/postings/norms.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';

const { fround } = Math;
export const K1 = fround(1.2);
export const B = 0.75;
/** Covers the rounding of single precision, so that a bound is never below a score. */
const BOUND_MARGIN = 1 + 1e-5;

/** One search after another scores the same field. */
const lastTable = { averageLength: NaN, inverseNorms: new Float32Array(256) };

/** Over the whole shard. Deleted documents count, until they are merged away. */
export interface FieldStatistics {
  readonly docCount: number;
  readonly totalFrequency: number;
}

/** Scores one field, for the length of one search. */
export class Bm25 {
  readonly averageLength: number;
  /** By norm: what one occurrence is worth before saturation, as f32. */
  private readonly inverseNorms: Pointer;
  /** The same for a segment that has no norms: every entry is that of length 1. */
  private readonly flatNorms: Pointer;

  constructor(
    private readonly workspace: Workspace,
    readonly statistics: FieldStatistics,
  ) {
    this.averageLength = statistics.docCount === 0 ? 1 : fround(statistics.totalFrequency / statistics.docCount);
    this.inverseNorms = workspace.allocate(256 * 4);
    this.flatNorms = workspace.allocate(256 * 4);
    if (lastTable.averageLength !== this.averageLength) {
      lastTable.averageLength = this.averageLength;
      for (let norm = 0; norm < 256; norm++) lastTable.inverseNorms[norm] = this.inverseNorm(LENGTH_OF_NORM[norm]);
    }
    const { f32 } = workspace;
    const flat = this.inverseNorm(1);
    for (let norm = 0; norm < 256; norm++) {
      f32[(this.inverseNorms >>> 2) + norm] = lastTable.inverseNorms[norm];
      f32[(this.flatNorms >>> 2) + norm] = flat;
    }
  }

  idf(docFrequency: number): number {
    return fround(Math.log(1 + (this.statistics.docCount - docFrequency + 0.5) / (docFrequency + 0.5)));
  }

  /** The score that a term, or a phrase with the sum of its terms' `idf`, nears as it gets more frequent. */
  weight(idf: number, boost: number): number {
    return fround(fround(fround(boost) * fround(1 + K1)) * fround(idf));
  }

  score(weight: number, frequency: number, length: number): number {
    return fround(weight - fround(weight / fround(1 + fround(frequency * this.inverseNorm(length)))));
  }

  /** Scores the workspace's selection, into its lanes. `frequencies` are packed, each less one, and no view of a file. */
  scoreSelection(
    terms: FieldTerms,
    window: number,
    count: number,
    frequencies: Pointer,
    width: number,
    weight: number,
  ): void {
    const { kernels, selection, lanes } = this.workspace;
    const norms = terms.norms(window);
    const table = norms === undefined ? this.flatNorms : this.inverseNorms;
    kernels.scoreSelection(selection, count, frequencies, width, norms ?? selection, table, weight, lanes);
  }

  /** What to give `PostingsCursor.dilution` in this segment. */
  padding(terms: FieldTerms): number {
    return (this.averageLength * (1 - B)) / B / terms.info.pivotLength;
  }

  /** No posting of a block with this dilution scores more. */
  bound(weight: number, dilution: number): number {
    return (weight * BOUND_MARGIN) / (1 + ((K1 * B) / this.averageLength) * dilution) + weight * 1e-6;
  }

  private inverseNorm(length: number): number {
    return fround(1 / fround(K1 * fround(1 - B + fround(fround(B * length) / this.averageLength))));
  }
}
