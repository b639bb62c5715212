// Whatever BM25 scores as a unit: a term, a set of synonyms or a phrase.
import { encodeFloat } from '#shared/json/float.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Leaf } from '../segment/leaf.js';
import { LENGTH_OF_NORM } from '../segment/postings/norms.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';
import { B, type Bm25, K1 } from './bm25.js';
import { fact, probe } from './explain.js';
import { FrequencyMatcher, mapScores, type Occurrences } from './matchers/frequency.js';
import type { Matcher } from './matchers/matcher.js';
import type { Scope } from './parser.js';
import { type Explanation, type Query, withBoost } from './query.js';

export abstract class WeightedQuery implements Query {
  protected readonly bm25: Bm25;
  protected readonly weight: number;

  /** The idf of each of `docFrequencies` adds to the weight. */
  constructor(
    protected readonly field: string,
    private readonly docFrequencies: readonly number[],
    protected readonly scope: Scope,
  ) {
    scope.context.reserve(docFrequencies.length);
    const bm25 = (this.bm25 = scope.context.bm25(field));
    let idf = 0;
    for (const docFrequency of docFrequencies) idf += bm25.idf(docFrequency);
    this.weight = bm25.weight(idf, scope.boost);
  }

  protected abstract occurrences(leaf: Leaf): Occurrences | undefined;

  /** As `describe`, without the boost. */
  protected abstract subject(): string;

  matcher(leaf: Leaf): Matcher | undefined {
    const { bm25, weight } = this;
    const { workspace } = leaf.segment;
    const terms = leaf.segment.terms(this.field);
    const occurrences = terms && this.occurrences(leaf);
    if (terms === undefined || occurrences === undefined) return undefined;
    return new FrequencyMatcher(occurrences, {
      bound: weight,
      apply(window, hits, scores) {
        const lengthOf = lengthsIn(terms, window);
        mapScores(workspace, hits, scores, (frequency, doc) => bm25.score(weight, frequency, lengthOf(doc)));
      },
    });
  }

  describe(): string {
    return withBoost(this.subject(), this.scope.boost);
  }

  explain(leaf: Leaf, doc: number): Omit<Explanation, 'value'> {
    const { bm25 } = this;
    const frequency = probe(leaf, doc, (...where) => this.occurrences(leaf)?.count(...where)) ?? 0;
    const terms = leaf.segment.terms(this.field);
    const length = terms === undefined ? 1 : lengthsIn(terms, Math.floor(doc / WINDOW_DOCS))(doc % WINDOW_DOCS);
    const tf = fact(
      bm25.score(1, frequency, length),
      'tf, computed as freq / (freq + k1 * (1 - b + b * dl / avgdl)) from:',
      [
        fact(frequency, 'freq, occurrences of term within document'),
        fact(K1, 'k1, term saturation parameter'),
        fact(B, 'b, length normalization parameter'),
        fact(length, 'dl, length of field'),
        fact(bm25.averageLength, 'avgdl, average length of field'),
      ],
    );
    const product = fact(
      bm25.score(this.weight, frequency, length),
      `score(freq=${encodeFloat(frequency)}), computed as boost * idf * tf from:`,
      [fact(bm25.weight(1, this.scope.boost), 'boost'), this.explainIdf(), tf],
    );
    return { description: `weight(${this.subject()} in ${doc}) [PerFieldSimilarity], result of:`, details: [product] };
  }

  private explainIdf(): Explanation {
    const { bm25 } = this;
    const parts = this.docFrequencies.map((docFrequency) =>
      fact(bm25.idf(docFrequency), 'idf, computed as log(1 + (N - n + 0.5) / (n + 0.5)) from:', [
        fact(docFrequency, 'n, number of documents containing term'),
        fact(bm25.statistics.docCount, 'N, total number of documents with field'),
      ]),
    );
    const total = Math.fround(parts.reduce((sum, { value }) => sum + value, 0));
    return parts.length === 1 ? parts[0] : fact(total, 'idf, sum of:', parts);
  }
}

/** It reads a view, so it holds only until the file is read again. */
function lengthsIn(terms: FieldTerms, window: number): (doc: number) => number {
  const norms = terms.norms(window);
  const { u8 } = terms.file.workspace;
  return (doc) => (norms === undefined ? 1 : LENGTH_OF_NORM[u8[norms + doc]]);
}
