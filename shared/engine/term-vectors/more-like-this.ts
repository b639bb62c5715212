// Searches for the terms that are most characteristic of some texts and documents.
import type { TermFilter } from '#proto/v1/documents.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Analyzer } from '../analysis/analyzer.js';
import type { FieldType } from '../mapping/field-type.js';
import type { SearchableShard } from '../query/context.js';
import { objectQuery } from '../query/parser.js';
import { Vocabulary } from '../suggest/vocabulary.js';
import { type CharacteristicTerm, characteristicTerms } from './characteristic-terms.js';
import { isText, textsOf, tokensOf } from './field-text.js';

/** How often each term occurs. */
type Frequencies = Map<string, number>;

/** What `like` or `unlike` lists. */
interface Examples {
  /** Of all its texts together. */
  readonly ofTexts: Frequencies;
  readonly byField: Map<string, Frequencies>;
  readonly ids: string[];
}

export const moreLikeThis = objectQuery((options, scope) => {
  const { shard } = scope.context;
  const fields = readFields(options, shard);
  const analyzerName = options.string('analyzer');
  const analyzer = analyzerName === undefined ? undefined : shard.mapping.analyzer(analyzerName);
  if (options.value('like') === undefined) throw options.error("requires 'like' to be specified");
  const [like, unlike] = ['like', 'unlike'].map((key) => readExamples(options.list(key), fields, analyzer, shard));
  const unwanted = [unlike.ofTexts, ...unlike.byField.values()].flatMap((frequencies) => [...frequencies.keys()]);
  const skipped = new Set([...(options.strings('stop_words') ?? []), ...unwanted]);
  const filter = readFilter(options);

  const choose = (frequencies: Frequencies, names: readonly string[]): CharacteristicTerm[] => {
    const vocabularies = names.map((name) => new Vocabulary(shard, name));
    const wanted = new Map([...frequencies].filter(([term]) => !skipped.has(term)));
    return characteristicTerms(wanted, vocabularies, filter, liveDocCount(shard));
  };
  const boostFactor = options.number('boost_terms') ?? 0;
  const ofDocuments = [...like.byField].flatMap(([name, own]) => clausesFor(choose(own, [name]), boostFactor));
  const ofTexts = clausesFor(choose(like.ofTexts, fields?.map(({ name }) => name) ?? []), boostFactor);

  const rule = options.string('minimum_should_match') ?? '30%';
  const groups = [ofDocuments, ofTexts].filter((should) => should.length > 0);
  const excluded = options.boolean('include') ? [] : like.ids;
  if (groups.length === 0) return scope.parse({ match_none: {} });
  const should = groups.map((clauses) => ({ bool: { should: clauses, minimum_should_match: rule } }));
  return scope.parse({ bool: { should, must_not: { ids: { values: excluded } } } });
});

/** Undefined if the query names none. */
function readFields(options: ObjectReader, { mapping }: SearchableShard): FieldType[] | undefined {
  const refusesOthers = options.boolean('fail_on_unsupported_field') ?? true;
  const names = options.strings('fields');
  if (names?.length === 0) throw illegalArgument("mlt query requires 'fields' to be specified");
  const fields = names?.flatMap((name) => mapping.field(name) ?? []);
  const other = fields?.find((field) => !isText(field));
  if (other === undefined || !refusesOthers) return fields?.filter(isText);
  throw illegalArgument(`more_like_this only supports text/keyword fields: [${other.name}]`);
}

function readFilter(options: ObjectReader): TermFilter {
  const maxTerms = options.integer('max_query_terms') ?? 25;
  if (maxTerms <= 0) throw illegalArgument("requires 'maxQueryTerms' to be greater than 0");
  return {
    maxTerms,
    minTermFrequency: options.integer('min_term_freq') ?? 2,
    minDocFrequency: options.integer('min_doc_freq') ?? 5,
    maxDocFrequency: options.integer('max_doc_freq'),
    minWordLength: options.integer('min_word_length') ?? 0,
    maxWordLength: options.integer('max_word_length') || undefined,
  };
}

function readExamples(
  items: readonly Json[],
  fields: readonly FieldType[] | undefined,
  analyzer: Analyzer | undefined,
  shard: SearchableShard,
): Examples {
  const examples: Examples = { ofTexts: new Map(), byField: new Map(), ids: [] };
  for (const item of items) {
    shard.checkpoint();
    if (isObject(item)) addDocument(examples, item, fields, shard);
    else if (!isScalar(item))
      throw illegalArgument("Content of 'like' parameter should either be a string or an object");
    else if (fields === undefined)
      throw illegalArgument('[more_like_this] query cannot infer the field for the free text');
    else if (fields.length > 0)
      count(examples.ofTexts, String(item), fields[0], analyzer ?? fields[0].terms?.searchAnalyzer);
  }
  return examples;
}

/** One that the request names by its id has been given its `doc` by the coordinator, if it exists. */
function addDocument(
  { byField, ids }: Examples,
  item: JsonObject,
  fields: readonly FieldType[] | undefined,
  { mapping }: SearchableShard,
): void {
  const reader = new ObjectReader('like', item);
  const [id, source] = [reader.string('_id'), reader.object('doc')];
  const own = reader.strings('fields')?.flatMap((pattern) => mapping.fieldsMatching(pattern));
  const analyzers = new ObjectReader('per_field_analyzer', reader.object('per_field_analyzer') ?? {});
  reader.string('_index');
  reader.finish();
  if (source === undefined) throw illegalArgument('a document to be liked needs a [doc] here: none can be fetched');
  if (id !== undefined) ids.push(id);

  for (const field of (own ?? fields ?? mapping.fieldsMatching('*')).filter(
    (each) => each.searchable && isText(each),
  )) {
    const analyzerName = analyzers.string(field.name);
    const frequencies = byField.get(field.name) ?? new Map<string, number>();
    byField.set(field.name, frequencies);
    for (const text of textsOf(field, mapping, source)) {
      count(frequencies, text, field, analyzerName === undefined ? undefined : mapping.analyzer(analyzerName));
    }
  }
}

function count(frequencies: Frequencies, text: string, field: FieldType, analyzer: Analyzer | undefined): void {
  const tokens = analyzer?.tokens(text) ?? tokensOf(field, text);
  for (const { term } of tokens) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
}

/** With a factor, each term is boosted by how far its score is above the lowest. */
function clausesFor(terms: readonly CharacteristicTerm[], boostFactor: number): JsonObject[] {
  const lowest = terms.at(-1)?.score ?? 1;
  return terms.map(({ field, term, score }) => ({
    term: { [field]: { value: term, boost: boostFactor === 0 ? 1 : (boostFactor * score) / lowest } },
  }));
}

function liveDocCount({ leaves }: SearchableShard): number {
  return leaves.reduce((sum, { segment, deletions }) => sum + segment.docCount - (deletions?.count ?? 0), 0);
}
