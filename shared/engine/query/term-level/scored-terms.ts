import type { FieldType } from '../../mapping/field-type.js';
import type { Leaf } from '../../segment/leaf.js';
import type { FoundTerm } from '../context.js';
import { ConstantMatcher } from '../matchers/constant.js';
import { TermFilter } from '../matchers/filters.js';
import { type Occurrences, SynonymOccurrences } from '../matchers/frequency.js';
import type { Matcher } from '../matchers/matcher.js';
import { TermMatcher } from '../matchers/term.js';
import type { Scope } from '../parser.js';
import { WeightedQuery } from '../weighted.js';

/** One term, or synonyms whose frequencies add up. It scores as if it were in `docFrequency` documents. */
export class ScoredTerms extends WeightedQuery {
  constructor(
    private readonly type: FieldType,
    private readonly terms: readonly Uint8Array[],
    private readonly found: readonly FoundTerm[],
    docFrequency: number,
    scope: Scope,
  ) {
    super(type.name, [docFrequency], scope);
    const { notes } = scope.context;
    if (notes === undefined) return;
    for (const term of this.texts()) notes.push({ kind: 'term', field: type.name, term, boost: scope.boost });
  }

  override matcher(leaf: Leaf): Matcher | undefined {
    if (this.found.length > 1) return super.matcher(leaf);
    const { segment } = leaf;
    const { bm25, weight } = this;
    const entry = this.found[0].entries[leaf.ordinal];
    const terms = entry && segment.terms(this.field);
    if (entry === undefined || terms === undefined) return undefined;
    const { frequencies, norms } = terms.info.shape;
    if (frequencies || norms) return new TermMatcher(terms, entry, bm25, weight);
    return new ConstantMatcher(segment.workspace.kernels, new TermFilter(terms, entry), bm25.score(weight, 1, 1));
  }

  protected occurrences({ segment, ordinal }: Leaf): Occurrences | undefined {
    const terms = segment.terms(this.field);
    const entries = this.found.flatMap(({ entries }) => entries[ordinal] ?? []);
    if (terms === undefined || entries.length === 0) return undefined;
    return new SynonymOccurrences(
      segment.workspace,
      entries.map((entry) => terms.postings(entry)),
      entries.map((entry) => entry.docFrequency),
    );
  }

  protected subject(): string {
    const each = this.texts().map((text) => `${this.field}:${text}`);
    return each.length === 1 ? each[0] : `Synonym(${each.sort().join(' ')})`;
  }

  private texts(): string[] {
    return this.terms.map((term) => this.type.terms?.display(term) ?? '');
  }
}

export function synonymQuery(field: FieldType, texts: readonly string[], scope: Scope): ScoredTerms {
  const terms = texts.map((text) => Buffer.from(text));
  const found = terms.map((term) => scope.context.find(field.name, term));
  return new ScoredTerms(field, terms, found, Math.max(...found.map(({ docFrequency }) => docFrequency)), scope);
}
