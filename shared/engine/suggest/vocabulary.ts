import { illegalArgument } from '#shared/errors/common.js';
import type { Token } from '../analysis/analyzer.js';
import type { SearchableShard } from '../query/context.js';
import { totalFrequencyOf } from '../segment/postings/each-posting.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';

const TOKENS_MAX = 1024;

/** The terms of one field in all of a shard's segments. Its counts include deleted documents. */
export class Vocabulary {
  readonly dictionaries: readonly FieldTerms[];
  /** Those without the field included. */
  readonly docCount: number;
  readonly totalFrequency: number;
  private readonly frequencies = new Map<string, number>();

  constructor(
    readonly shard: SearchableShard,
    readonly field: string,
  ) {
    const { leaves } = shard;
    this.dictionaries = leaves.flatMap(({ segment }) => segment.terms(field) ?? []);
    this.docCount = leaves.reduce((sum, { segment }) => sum + segment.docCount, 0);
    this.totalFrequency = this.dictionaries.reduce((sum, { info }) => sum + info.totalFrequency, 0);
  }

  docFrequency(term: string): number {
    const bytes = Buffer.from(term);
    return this.dictionaries.reduce((sum, terms) => sum + (terms.find(bytes)?.docFrequency ?? 0), 0);
  }

  /** Its occurrences in all documents. */
  frequency(term: string): number {
    let frequency = this.frequencies.get(term);
    if (frequency !== undefined) return frequency;
    const bytes = Buffer.from(term);
    frequency = 0;
    for (const terms of this.dictionaries) {
      const entry = terms.find(bytes);
      if (entry !== undefined) frequency += totalFrequencyOf(terms, entry);
    }
    this.frequencies.set(term, frequency);
    return frequency;
  }

  /** A text as a query would take it. Throws unless the field is mapped, with terms that are text. */
  analyze(text: string, analyzerName: string | undefined): Token[] {
    const { mapping } = this.shard;
    const field = mapping.field(this.field);
    if (field === undefined) throw illegalArgument(`no mapping found for field [${this.field}]`);
    if (!field.terms?.textual) throw illegalArgument(`field [${this.field}] has no terms of text to suggest`);
    const analyzer = analyzerName === undefined ? field.terms.searchAnalyzer : mapping.analyzer(analyzerName);
    const tokens = (analyzer ?? mapping.analyzer('keyword')).tokens(text, TOKENS_MAX + 1);
    if (tokens.length > TOKENS_MAX) throw illegalArgument(`the suggest text has more than [${TOKENS_MAX}] terms`);
    return tokens;
  }
}
