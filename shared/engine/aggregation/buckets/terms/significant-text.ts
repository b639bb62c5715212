// Significant terms of a field without doc values: each match is analysed again, from its source.
import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { valuesAt } from '../../../fetch/source-values.js';
import { WINDOW_SHIFT } from '../../../kernels/window.js';
import type { FieldType } from '../../../mapping/field-type.js';
import { isText, textsOf, tokensOf } from '../../../term-vectors/field-text.js';
import type { CollectContext, Definition } from '../../aggregation.js';
import { TextKeys } from '../../keys/text-keys.js';
import type { AggregationMemory } from '../../memory.js';
import { computedReader } from '../../values/derived-reader.js';
import type { ValueReader } from '../../values/value-reader.js';
import { valueSource } from '../../values/value-source.js';
import { indexBackground } from './background.js';
import { shardTerms } from './shard-terms.js';
import { type SignificantAggregation, significantTerms } from './significant-terms.js';
import { readTermSelection, termFilter } from './term-selection.js';
import { termStyle } from './term-style.js';

/** A run of so many words that has been seen before is taken for a copy. */
const COPIED_WORDS_MIN = 6;
const RUN_BYTES = 96;

interface TextRequest {
  readonly sourcePaths: readonly string[] | undefined;
  readonly dropsCopies: boolean;
}

export function parseSignificantText(definition: Definition): SignificantAggregation {
  const { name, options, children, ancestors } = definition;
  if (children.members.length > 0) throw options.error('cannot accept sub-aggregations');
  if (ancestors.lastIndexOf('nested') > ancestors.lastIndexOf('reverse_nested'))
    throw options.error('is not supported on nested objects');
  const fieldName = options.string('field') ?? options.missing('field');
  const selection = readTermSelection(options);
  const request = {
    sourcePaths: options.strings('source_fields'),
    dropsCopies: options.boolean('filter_duplicate_text') ?? false,
  };
  const values = { reader: options.name };

  return significantTerms(definition, {
    style: (schemas) => termStyle(schemas, values, name),
    bind(context, wanted) {
      const field = context.shard.mapping.field(fieldName);
      if (field !== undefined && !isText(field))
        throw illegalArgument(`Field [${fieldName}] of type [${field.type}] has no text for [significant_text]`);
      const keys = new TextKeys(context.memory);
      const unmapped = valueSource(values, 'text', context);
      const source = field ? { ...unmapped, keys, reader: wordReader(field, request, keys, context) } : unmapped;
      return {
        terms: shardTerms(source, context, termFilter(selection, source, name)),
        background: indexBackground(wanted, field?.name ?? fieldName, (id) => keys.termOf(id), context),
      };
    },
  });
}

function wordReader(field: FieldType, request: TextRequest, keys: TextKeys, context: CollectContext): ValueReader {
  const { shard, memory } = context;
  const copies = request.dropsCopies ? new CopyFilter(memory) : undefined;
  const textsIn = (source: JsonObject): string[] =>
    request.sourcePaths?.flatMap((path) => valuesAt(source, path).filter(isScalar).map(String)) ??
    textsOf(field, shard.mapping, source);

  return computedReader(context, ({ segment }) => ({ window, docs }, row, out) => {
    shard.checkpoint();
    const { source } = segment.stored().document((window << WINDOW_SHIFT) + docs[row]);
    if (source.length === 0) return;
    const words = textsIn(parseExact(source.toString()) as JsonObject).flatMap((text) => {
      const ids = tokensOf(field, text).map(({ term }) => keys.idOf(term));
      return copies?.originalOf(ids, out.bucket) ?? ids;
    });
    for (const id of new Set(words)) out.add(id);
  });
}

/** Quotations and boilerplate would make their words look significant. */
class CopyFilter {
  private readonly runs = new Set<string>();

  constructor(private readonly memory: AggregationMemory) {}

  /** The words that lie in no run which the bucket has had before. */
  originalOf(words: readonly number[], bucket: number): number[] {
    const isCopied = new Uint8Array(words.length);
    for (let start = 0, end = COPIED_WORDS_MIN; end <= words.length; start++, end++) {
      const run = `${bucket}:${words.slice(start, end).join()}`;
      if (this.runs.has(run)) isCopied.fill(1, start, end);
      else this.memory.reserve(RUN_BYTES);
      this.runs.add(run);
    }
    return words.filter((_, i) => isCopied[i] === 0);
  }
}
