import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';

/** How one field, or all that a pattern matches, is highlighted. */
export interface HighlightOptions {
  readonly type: string;
  readonly preTags: readonly string[];
  readonly postTags: readonly string[];
  readonly escapesHtml: boolean;
  readonly fragmentSize: number;
  /** Zero for whole values. */
  readonly fragmentCount: number;
  readonly bestFirst: boolean;
  readonly noMatchSize: number;
  readonly requiresFieldMatch: boolean;
  readonly query: JsonObject | undefined;
  /** No match starts beyond this offset. -1 stands for the index's limit. */
  readonly analyzedLength: number | undefined;
  /** Other fields, whose analysis and query terms are applied to this one's text. */
  readonly matchedFields: readonly string[];
  readonly fragmenter: 'span' | 'simple';
  readonly scanner: 'chars' | 'sentence' | 'word' | undefined;
  readonly boundaryChars: string;
  readonly boundaryScanMax: number;
  /** Where `fvh` puts the first match of a fragment, if not in the middle. */
  readonly fragmentOffset: number | undefined;
  readonly phraseLimit: number;
}

export interface FieldHighlight {
  readonly pattern: string;
  readonly options: HighlightOptions;
}

const DEFAULTS: HighlightOptions = {
  type: 'unified',
  preTags: ['<em>'],
  postTags: ['</em>'],
  escapesHtml: false,
  fragmentSize: 100,
  fragmentCount: 5,
  bestFirst: false,
  noMatchSize: 0,
  requiresFieldMatch: true,
  query: undefined,
  analyzedLength: undefined,
  matchedFields: [],
  fragmenter: 'span',
  scanner: undefined,
  boundaryChars: '.,!? \t\n',
  boundaryScanMax: 20,
  fragmentOffset: undefined,
  phraseLimit: 256,
};

const TAG_LENGTH_MAX = 1000;
const STYLED_TAGS = Array.from({ length: 10 }, (_, i) => `<em class="hlt${i + 1}">`);

/** Reads the `highlight` of a search. */
export function parseHighlight(json: JsonObject | undefined): FieldHighlight[] | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('highlight', json);
  const shared = readOptions(reader, DEFAULTS);
  const fields = reader.list('fields').flatMap((named) => readFields(named, shared));
  reader.finish();
  return fields;
}

function readFields(named: Json, shared: HighlightOptions): FieldHighlight[] {
  if (!isObject(named)) throw parsingError('[highlight] [fields] must be an object, or a list of objects');
  return Object.entries(named).map(([pattern, json]) => {
    const reader = new ObjectReader('highlight_field', json);
    const options = readOptions(reader, shared);
    reader.finish();
    return { pattern, options };
  });
}

function readOptions(reader: ObjectReader, outer: HighlightOptions): HighlightOptions {
  const encoder = reader.choice('encoder', ['default', 'html']);
  const order = reader.choice('order', ['none', 'score']);
  // Stored values and the source have the same text, and boundaries are the same in every locale.
  reader.boolean('force_source');
  reader.string('boundary_scanner_locale');
  const { preTags, postTags } = readTags(reader, outer);
  return {
    type: reader.string('type') ?? outer.type,
    preTags,
    postTags,
    escapesHtml: encoder === undefined ? outer.escapesHtml : encoder === 'html',
    fragmentSize: reader.integer('fragment_size') ?? outer.fragmentSize,
    fragmentCount: readCount(reader, 'number_of_fragments') ?? outer.fragmentCount,
    bestFirst: order === undefined ? outer.bestFirst : order === 'score',
    noMatchSize: reader.integer('no_match_size') ?? outer.noMatchSize,
    requiresFieldMatch: reader.boolean('require_field_match') ?? outer.requiresFieldMatch,
    query: reader.object('highlight_query') ?? outer.query,
    analyzedLength: readAnalyzedLength(reader) ?? outer.analyzedLength,
    matchedFields: reader.strings('matched_fields') ?? outer.matchedFields,
    fragmenter: reader.choice('fragmenter', ['span', 'simple']) ?? outer.fragmenter,
    scanner: reader.choice('boundary_scanner', ['chars', 'sentence', 'word']) ?? outer.scanner,
    boundaryChars: reader.string('boundary_chars') ?? outer.boundaryChars,
    boundaryScanMax: readCount(reader, 'boundary_max_scan') ?? outer.boundaryScanMax,
    fragmentOffset: readCount(reader, 'fragment_offset') ?? outer.fragmentOffset,
    phraseLimit: readCount(reader, 'phrase_limit') ?? outer.phraseLimit,
  };
}

function readTags(reader: ObjectReader, outer: HighlightOptions): Pick<HighlightOptions, 'preTags' | 'postTags'> {
  const isStyled = reader.choice('tags_schema', ['default', 'styled']) === 'styled';
  const [preTags, postTags] = [reader.strings('pre_tags'), reader.strings('post_tags')];
  if (preTags !== undefined && postTags === undefined) throw parsingError('pre_tags are set but post_tags are not set');
  if (preTags?.length === 0 || postTags?.length === 0) throw parsingError('pre_tags or post_tags must not be empty');
  if ([...(preTags ?? []), ...(postTags ?? [])].some((tag) => tag.length > TAG_LENGTH_MAX)) {
    throw illegalArgument(`a highlight tag may have at most [${TAG_LENGTH_MAX}] characters`);
  }
  return { preTags: preTags ?? (isStyled ? STYLED_TAGS : outer.preTags), postTags: postTags ?? outer.postTags };
}

/** The second spelling is OpenSearch's. */
function readAnalyzedLength(reader: ObjectReader): number | undefined {
  const length = reader.integer('max_analyzed_offset') ?? reader.integer('max_analyzer_offset');
  if (length === undefined || length > 0 || length === -1) return length;
  throw illegalArgument('[max_analyzed_offset] must be a positive integer, or -1');
}

function readCount(reader: ObjectReader, key: string): number | undefined {
  const count = reader.integer(key);
  if (count !== undefined && count < 0) throw illegalArgument(`[${key}] must not be negative: [${count}]`);
  return count;
}
