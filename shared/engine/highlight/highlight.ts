// Highlighting analyses a hit's text again, so it needs no offsets in the index.
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { quote } from '#shared/json/quote.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { Fetching, HitPart } from '../fetch/hit-part.js';
import type { FieldType } from '../mapping/field-type.js';
import { QueryContext, type SearchableShard } from '../query/context.js';
import type { Note } from '../query/notes.js';
import { parseQuery } from '../query/registry.js';
import { isText, parameterOf, textsOf, tokensOf } from '../term-vectors/field-text.js';
import { byOffsets, findMatches } from './find-matches.js';
import { fvh } from './fvh.js';
import type { FieldHighlight, HighlightOptions } from './highlight-spec.js';
import type { Highlighter, MatchedText } from './highlighter.js';
import { checkMarkedLength, encode } from './markup.js';
import { plain } from './plain.js';
import { unified } from './unified.js';

const HIGHLIGHTERS = new Map<string, Highlighter>([
  ['fvh', fvh],
  ['plain', plain],
  ['unified', unified],
]);

/** Analysis reads this much further than it is asked to, so that half a word is not taken for a whole one. */
const LAST_WORD_LENGTH_MAX = 256;

export const highlight: HitPart = ({ highlight: requested }, { context: { shard }, json }) => {
  if (requested === undefined) return undefined;
  const notesByQuery = new Map<Json | undefined, Note[]>();
  const fields = [...chooseFields(requested, shard)].map(([name, { field, options }]) => {
    const query = options.query ?? json;
    const notes = notesByQuery.get(query) ?? notesOf(query, shard);
    notesByQuery.set(query, notes);
    return new FieldHighlighter(shard, name, field, options, notes);
  });
  let length = 0;
  return (fetching) => {
    let members = '';
    for (const field of fields) {
      const fragments = field.fragmentsOf(fetching);
      for (const fragment of fragments) checkMarkedLength((length += fragment.length));
      if (fragments.length > 0) members += `${members && ','}${quote(field.name)}:${JSON.stringify(fragments)}`;
    }
    if (members !== '') fetching.hit.highlight = `{${members}}`;
  };
};

/** Where two patterns match a field, the later one's options hold. */
function chooseFields(
  requested: readonly FieldHighlight[],
  { mapping }: SearchableShard,
): Map<string, { field: FieldType; options: HighlightOptions }> {
  const chosen = new Map<string, { field: FieldType; options: HighlightOptions }>();
  for (const { pattern, options } of requested) {
    for (const name of mapping.names.matching(pattern)) {
      const field = mapping.field(name);
      if (field === undefined || !isText(field)) continue;
      if (options.type !== 'fvh' || hasTermVectors(field, mapping)) chosen.set(name, { field, options });
      else if (name === pattern) {
        const needed = 'term vector with position offsets to be used with fast vector highlighter';
        throw illegalArgument(`the field [${name}] should be indexed with ${needed}`);
      }
    }
  }
  return chosen;
}

function hasTermVectors(field: FieldType, mapping: SearchableShard['mapping']): boolean {
  return String(parameterOf(field, 'term_vector', mapping)).startsWith('with_positions_offsets');
}

function notesOf(query: Json | undefined, shard: SearchableShard): Note[] {
  const context = new QueryContext(shard);
  const notes = (context.notes = []);
  shard.workspace.scoped(() => parseQuery(query, context));
  return notes;
}

class FieldHighlighter {
  private readonly highlighter: Highlighter;
  /** The field itself, and its `matched_fields`. */
  private readonly analyses: { field: FieldType; notes: readonly Note[] }[];
  private readonly lengthMax: number;
  private readonly analyzedLength: number;

  constructor(
    private readonly shard: SearchableShard,
    readonly name: string,
    private readonly field: FieldType,
    private readonly options: HighlightOptions,
    notes: readonly Note[],
  ) {
    const { mapping, settings } = shard;
    const { type, matchedFields, requiresFieldMatch } = options;
    const highlighter = HIGHLIGHTERS.get(type);
    if (highlighter === undefined) throw illegalArgument(`unknown highlighter type [${type}] for the field [${name}]`);
    this.highlighter = highlighter;
    if (type === 'unified' && options.scanner === 'chars')
      throw illegalArgument('Invalid boundary scanner type: chars');

    const others = matchedFields.flatMap((other) => mapping.field(other) ?? []);
    const analysed = type === 'fvh' && others.length > 0 ? others : [field, ...others];
    this.analyses = [...new Set(analysed)].map((each) => ({
      field: each,
      notes: notes.filter((note) => !requiresFieldMatch || note.field === each.name),
    }));

    // A mapping asks for offsets in order to have long texts highlighted.
    const hasOffsets = hasTermVectors(field, mapping) || parameterOf(field, 'index_options', mapping) === 'offsets';
    const limit = settings.get(shardSettings.highlightedLengthMax);
    this.lengthMax = hasOffsets && type !== 'plain' ? Infinity : limit;
    this.analyzedLength = options.analyzedLength === -1 ? limit : (options.analyzedLength ?? Infinity);
  }

  fragmentsOf(fetching: Fetching): string[] {
    const { highlighter, options, field } = this;
    if (options.noMatchSize <= 0 && this.analyses.every(({ notes }) => notes.length === 0)) return [];
    const texts = textsOf(field, this.shard.mapping, fetching.source(), fetching.stored().fields);
    const values = texts.map((text) => this.match(text, fetching));
    if (values.some(({ matches }) => matches.length > 0)) return highlighter.fragments(values, options);
    const first = values.find(({ text }) => text !== '');
    if (first === undefined || options.noMatchSize <= 0) return [];
    const excerpt = first.text.slice(0, highlighter.excerptEnd(first, options)).trim();
    return excerpt === '' ? [] : [encode(excerpt, options)];
  }

  private match(text: string, fetching: Fetching): MatchedText {
    const { analyzedLength } = this;
    if (Math.min(text.length, analyzedLength) > this.lengthMax) throw this.tooLong(fetching);
    const analysed = text.slice(0, analyzedLength + LAST_WORD_LENGTH_MAX);
    const found = this.analyses.map(({ field, notes }) => {
      const all = tokensOf(field, analysed);
      const tokens =
        text.length <= analyzedLength ? all : all.filter(({ startOffset }) => startOffset <= analyzedLength);
      return { text, tokens, matches: findMatches(tokens, notes, () => this.shard.checkpoint()) };
    });
    if (found.length === 1) return found[0];
    return { text, tokens: found[0].tokens, matches: found.flatMap(({ matches }) => matches).sort(byOffsets) };
  }

  private tooLong({ stored }: Fetching): Error {
    const where = `[${this.name}] field of [${stored().id}] doc of [${this.shard.index}] index`;
    return illegalArgument(
      `The length of ${where} has exceeded [${this.lengthMax}] - maximum allowed to be analyzed for highlighting. ` +
        `Raise the [${shardSettings.highlightedLengthMax.key}] index level setting, ` +
        'or give the request a lower [max_analyzed_offset].',
    );
  }
}
