import type { TermFilter, TermVectorOptions } from '#proto/v1/documents.js';
import { shortestFloat } from '#shared/json/float.js';
import type { JsonObject } from '#shared/json/json.js';
import type { Analyzer, Token } from '../analysis/analyzer.js';
import type { FieldType } from '../mapping/field-type.js';
import type { SearchableShard } from '../query/context.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';
import { compareText } from '../suggest/suggester.js';
import { Vocabulary } from '../suggest/vocabulary.js';
import { characteristicTerms } from './characteristic-terms.js';
import { isText, parameterOf, textsOf, tokensOf } from './field-text.js';

export interface VectorSource {
  readonly source: JsonObject;
  /** As JSON. */
  readonly storedFields: string | undefined;
}

const postingCounts = new WeakMap<FieldTerms, number>();

/** As JSON: the terms of each field of a document, with the shard's statistics of them. */
export function termVectors(shard: SearchableShard, document: VectorSource, options: TermVectorOptions): string {
  const vectors = chooseFields(shard, options).flatMap((field) => {
    const vector = vectorOf(field, document, shard, options);
    return vector === undefined ? [] : [[field.name, vector] as const];
  });
  return JSON.stringify(Object.fromEntries(vectors));
}

/** Unless the request names fields: those whose mapping has `term_vector`, or all of an artificial document. */
function chooseFields({ mapping }: SearchableShard, { fields, document }: TermVectorOptions): FieldType[] {
  const named = (fields.length > 0 ? fields : ['*']).flatMap((pattern) => mapping.fieldsMatching(pattern));
  const wantsAll = fields.length > 0 || document !== undefined;
  const isChosen = (field: FieldType): boolean =>
    wantsAll || (parameterOf(field, 'term_vector', mapping) ?? 'no') !== 'no';
  return [...new Set(named)].filter((field) => field.searchable && isText(field) && isChosen(field));
}

function vectorOf(
  field: FieldType,
  { source, storedFields }: VectorSource,
  shard: SearchableShard,
  options: TermVectorOptions,
): object | undefined {
  const { mapping } = shard;
  const analyzerName = options.analyzers.get(field.name);
  const analyzer = analyzerName === undefined ? undefined : mapping.analyzer(analyzerName);
  const gap = Number(parameterOf(field, 'position_increment_gap', mapping) ?? 0);
  const byTerm = tokensByTerm(field, textsOf(field, mapping, source, storedFields), analyzer, gap);
  if (byTerm.size === 0) return undefined;

  const kept = analyzer === undefined ? String(parameterOf(field, 'term_vector', mapping) ?? 'no') : 'no';
  const hasPositions = options.positions && (kept === 'no' || kept.includes('positions'));
  const hasOffsets = options.offsets && (kept === 'no' || kept.includes('offsets'));
  const describeToken = ({ position, startOffset, endOffset }: Token): object => ({
    ...(hasPositions && { position }),
    ...(hasOffsets && { start_offset: startOffset, end_offset: endOffset }),
  });

  const vocabulary = new Vocabulary(shard, field.name);
  const scores = options.filter && scoresOf(byTerm, vocabulary, options.filter);
  const terms = [...(scores ?? byTerm).keys()].sort(compareText).map((term) => {
    shard.checkpoint();
    const tokens = byTerm.get(term) ?? [];
    const docFrequency = options.termStatistics ? vocabulary.docFrequency(term) : 0;
    const description = {
      ...(docFrequency > 0 && { doc_freq: docFrequency, ttf: vocabulary.frequency(term) }),
      term_freq: tokens.length,
      tokens: hasPositions || hasOffsets ? tokens.map(describeToken) : undefined,
      score: scores?.get(term),
    };
    return [term, description] as const;
  });
  const statistics = options.fieldStatistics ? fieldStatistics(vocabulary) : undefined;
  return { field_statistics: statistics, terms: Object.fromEntries(terms) };
}

/** Positions and offsets run on from one value to the next. */
function tokensByTerm(
  field: FieldType,
  texts: readonly string[],
  analyzer: Analyzer | undefined,
  positionGap: number,
): Map<string, Token[]> {
  const byTerm = new Map<string, Token[]>();
  let [firstPosition, firstOffset] = [0, 0];
  for (const text of texts) {
    const tokens = analyzer?.tokens(text) ?? tokensOf(field, text);
    for (const token of tokens) {
      token.position += firstPosition;
      token.startOffset += firstOffset;
      token.endOffset += firstOffset;
      if (byTerm.get(token.term)?.push(token) === undefined) byTerm.set(token.term, [token]);
    }
    if (tokens.length > 0) firstPosition = tokens[tokens.length - 1].position + 1 + positionGap;
    firstOffset += text.length + 1;
  }
  return byTerm;
}

function scoresOf(byTerm: Map<string, Token[]>, vocabulary: Vocabulary, filter: TermFilter): Map<string, number> {
  const frequencies = new Map([...byTerm].map(([term, tokens]) => [term, tokens.length]));
  const chosen = characteristicTerms(frequencies, [vocabulary], filter, docsWithField(vocabulary));
  return new Map(chosen.map(({ term, score }) => [term, shortestFloat(score)]));
}

function docsWithField({ dictionaries }: Vocabulary): number {
  return dictionaries.reduce((sum, { info }) => sum + info.docCount, 0);
}

function fieldStatistics(vocabulary: Vocabulary): object {
  const { dictionaries, totalFrequency, shard } = vocabulary;
  return {
    sum_doc_freq: dictionaries.reduce((sum, terms) => sum + postingCount(terms, shard), 0),
    doc_count: docsWithField(vocabulary),
    sum_ttf: totalFrequency,
  };
}

/** No segment records it, so it takes one walk of the dictionary. */
function postingCount(terms: FieldTerms, shard: SearchableShard): number {
  let count = postingCounts.get(terms);
  if (count !== undefined) return count;
  count = 0;
  for (const cursor = terms.cursor(); cursor.next(); shard.checkpoint()) count += cursor.docFrequency;
  postingCounts.set(terms, count);
  return count;
}
