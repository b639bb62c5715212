// Search by looking at every document. It shares no code with the engine, and computes in double precision.
import type { Source } from './corpus.js';
import { type Bool, type Bounds, type Field, onlyField, type Query, type Value } from './dsl.js';

const K1 = 1.2;
const B = 0.75;
const TEXT_FIELDS: Field[] = ['body', 'title'];
const NUMBER_FIELDS: Field[] = ['serial', 'count', 'price'];
/** Stands between two values of a text field, where no phrase may cross. */
const GAP = '';

export class NaiveDocument {
  /** It still counts in the statistics, as it does in a segment. */
  isDeleted = false;
  private readonly tokensByField: Partial<Record<Field, Value[]>> = {};

  constructor(
    readonly id: string,
    readonly source: Source,
  ) {}

  values(field: Field): Value[] {
    const given = this.source[field] ?? [];
    return Array.isArray(given) ? given : [given];
  }

  tokens(field: Field): Value[] {
    return (this.tokensByField[field] ??= TEXT_FIELDS.includes(field)
      ? this.values(field).flatMap((text) => [...String(text).split(' '), GAP])
      : [...new Set(this.values(field))]);
  }

  length(field: Field): number {
    return this.tokens(field).length - (TEXT_FIELDS.includes(field) ? this.values(field).length : 0);
  }

  occurrences(field: Field, phrase: readonly Value[]): number {
    const tokens = this.tokens(field);
    let count = 0;
    for (let at = tokens.indexOf(phrase[0]); at >= 0; at = tokens.indexOf(phrase[0], at + 1)) {
      if (phrase.every((token, offset) => tokens[at + offset] === token)) count++;
    }
    return count;
  }
}

export interface NaiveMatch {
  readonly document: NaiveDocument;
  readonly score: number;
}

/** Undefined for a document that does not match. */
type Scorer = (document: NaiveDocument) => number | undefined;

interface Statistics {
  docCount: number;
  totalLength: number;
  readonly docFrequencies: Map<Value, number>;
}

export class NaiveIndex {
  private readonly statistics = new Map<Field, Statistics>();

  constructor(readonly documents: readonly NaiveDocument[]) {}

  /** In the documents' order. */
  matches(query: Query): NaiveMatch[] {
    const scorer = this.scorer(query);
    const matches: NaiveMatch[] = [];
    for (const document of this.documents) {
      const score = document.isDeleted ? undefined : scorer(document);
      if (score !== undefined) matches.push({ document, score });
    }
    return matches;
  }

  private scorer(query: Query): Scorer {
    if ('bool' in query) return this.bool(query.bool);
    if ('match_all' in query) return () => query.match_all.boost;
    if ('ids' in query) return ({ id }) => (query.ids.values.includes(id) ? query.ids.boost : undefined);
    if ('exists' in query) return anyToken(query.exists.field, query.exists.boost, () => true);
    if ('terms' in query) {
      const [field, values] = onlyField(query.terms);
      return anyToken(field, query.terms.boost, (token) => (values as Value[]).includes(token));
    }
    if ('range' in query) {
      const [field, bounds] = onlyField(query.range);
      return anyToken(field, bounds.boost, (token) => isWithin(token, bounds));
    }
    if ('prefix' in query) {
      const [field, { value, boost }] = onlyField(query.prefix);
      return anyToken(field, boost, (token) => String(token).startsWith(value));
    }
    if ('term' in query) {
      const [field, { value, boost }] = onlyField(query.term);
      if (NUMBER_FIELDS.includes(field)) return anyToken(field, boost, (token) => token === value);
      return this.bm25(field, [value], boost);
    }
    if ('match_phrase' in query) {
      const [field, { query: text, boost }] = onlyField(query.match_phrase);
      return this.bm25(field, text.split(' '), boost);
    }
    const [field, { query: text, operator, minimum_should_match = 1, boost }] = onlyField(query.match);
    const words = text.split(' ').map((word) => this.bm25(field, [word], boost));
    return atLeast(operator === 'and' ? words.length : minimum_should_match, words);
  }

  private bool(bool: Bool): Scorer {
    const [must, filter, should, mustNot] = [bool.must, bool.filter, bool.should, bool.must_not].map((clauses) =>
      clauses.map((clause) => this.scorer(clause)),
    );
    if (must.length + filter.length + should.length + mustNot.length === 0) return () => bool.boost;
    const needsOne = should.length > 0 && must.length + filter.length === 0;
    const optional = atLeast(Math.max(bool.minimum_should_match, Number(needsOne)), should);
    const all = atLeast(must.length + 1, [...must, optional]);
    return (document) => {
      if (filter.some((clause) => clause(document) === undefined)) return undefined;
      if (mustNot.some((clause) => clause(document) !== undefined)) return undefined;
      const score = all(document);
      return score === undefined ? undefined : score * bool.boost;
    };
  }

  private bm25(field: Field, phrase: readonly Value[], boost: number): Scorer {
    const { docCount, totalLength, docFrequencies } = this.statisticsOf(field);
    const idfOf = (docFrequency = 0): number => Math.log(1 + (docCount - docFrequency + 0.5) / (docFrequency + 0.5));
    const idf = phrase.reduce((sum: number, token) => sum + idfOf(docFrequencies.get(token)), 0);
    return (document) => {
      const frequency = document.occurrences(field, phrase);
      if (frequency === 0) return undefined;
      const length = field === 'body' ? storedLength(document.length(field)) : 1;
      return (boost * idf * frequency * (K1 + 1)) / (frequency + K1 * (1 - B + (B * length * docCount) / totalLength));
    };
  }

  private statisticsOf(field: Field): Statistics {
    const known = this.statistics.get(field);
    if (known !== undefined) return known;
    const statistics = { docCount: 0, totalLength: 0, docFrequencies: new Map<Value, number>() };
    const { docFrequencies } = statistics;
    for (const document of this.documents) {
      statistics.docCount += Number(document.length(field) > 0);
      statistics.totalLength += document.length(field);
      for (const token of new Set(document.tokens(field))) {
        docFrequencies.set(token, (docFrequencies.get(token) ?? 0) + 1);
      }
    }
    this.statistics.set(field, statistics);
    return statistics;
  }
}

function anyToken(field: Field, score: number, test: (token: Value) => boolean): Scorer {
  return (document) => (document.tokens(field).some(test) ? score : undefined);
}

function atLeast(required: number, clauses: readonly Scorer[]): Scorer {
  return (document) => {
    let matched = 0;
    let sum = 0;
    for (const clause of clauses) {
      const score = clause(document);
      matched += Number(score !== undefined);
      sum += score ?? 0;
    }
    return matched >= required ? sum : undefined;
  };
}

function isWithin(value: Value, { gt, gte, lt, lte }: Bounds): boolean {
  const isHighEnough = (gt === undefined || value > gt) && (gte === undefined || value >= gte);
  return isHighEnough && (lt === undefined || value < lt) && (lte === undefined || value <= lte);
}

/** What one byte keeps of a length: the four leading bits of its excess over 24. */
function storedLength(length: number): number {
  if (length < 24 + 16) return length;
  const unit = 2 ** (Math.floor(Math.log2(length - 24)) - 3);
  return length - ((length - 24) % unit);
}
