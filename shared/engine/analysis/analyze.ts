// The `_analyze` API.
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { Settings } from '#shared/settings/setting.js';
import type { Mapping } from '../mapping/mapping.js';
import { mappingSettings } from '../mapping/settings.js';
import { POSITION_GAP_DEFAULT } from '../mapping/types/text.js';
import type { Analyzer, Token } from './analyzer.js';
import { Chain } from './chain.js';
import { analyzers, tokenFilters, tokenizers } from './registry.js';

const FILTERS_MAX = 100;

/** An analyzer, or a request's own chain as far as one of its components. */
interface Stage {
  readonly name: string;
  readonly analyzer: Analyzer;
  /** The positions left free between two texts, if its field decides that. */
  readonly gap?: number;
}

/** The response to a request's body. `mapping` is that of the index, if the request names one. */
export function analyze(request: Json, mapping?: Mapping): JsonObject {
  const body = new ObjectReader(
    'analyze_request',
    request,
    (reason) => new PleiadError(400, 'x_content_parse_exception', reason),
  );
  const texts = body.strings('text') ?? [];
  const explain = body.boolean('explain') ?? false;
  for (const key of ['char_filter', 'normalizer', 'attributes']) {
    if (body.list(key).length > 0) throw illegalArgument(`[${key}] is not supported`);
  }
  const chain = readChain(body);
  const named = readAnalyzer(body, mapping);
  body.finish();
  if (texts.length === 0) throw validationFailed('text is missing');
  if (chain !== undefined && named !== undefined) {
    throw validationFailed('cannot define extra components on a named or field-specific analyzer');
  }

  const countMax = (mapping?.settings ?? Settings.EMPTY).get(mappingSettings.analyzedTokensMax);
  const stages = chain ?? [named ?? { name: mapping ? 'default' : 'standard', analyzer: analyzers.resolve('default') }];
  const usualGap = chain !== undefined || mapping !== undefined ? POSITION_GAP_DEFAULT : 0;
  const run = ({ name, analyzer, gap = usualGap }: Stage): JsonObject => ({
    name,
    tokens: tokensOf(analyzer, texts, gap, countMax).map(tokenToJson),
  });

  if (!explain) return { tokens: run(stages[stages.length - 1]).tokens };
  const [first, ...rest] = stages.map(run);
  if (chain === undefined) return { detail: { custom_analyzer: false, analyzer: first } };
  return { detail: { custom_analyzer: true, charfilters: [], tokenizer: first, tokenfilters: rest } };
}

function readAnalyzer(body: ObjectReader, mapping: Mapping | undefined): Stage | undefined {
  const [name, fieldName] = [body.string('analyzer'), body.string('field')];
  if (name !== undefined) return { name, analyzer: mapping?.analyzer(name) ?? analyzers.resolve(name) };
  if (fieldName === undefined) return undefined;
  if (mapping === undefined) throw illegalArgument('analysis based on a specific field requires an index');

  const field = mapping.field(fieldName);
  if (field === undefined) return { name: fieldName, analyzer: mapping.analyzer('default') };
  if (field.analyzer !== undefined) return { name: fieldName, analyzer: field.analyzer };
  if (field.terms?.textual) return { name: fieldName, analyzer: mapping.analyzer('keyword'), gap: 0 };
  throw illegalArgument(`Can't process field [${fieldName}], Analysis requests are only supported on tokenized fields`);
}

function readChain(body: ObjectReader): Stage[] | undefined {
  const definitions = body.list('filter');
  if (definitions.length > FILTERS_MAX) throw illegalArgument(`[filter] may list at most ${FILTERS_MAX} filters`);
  // Filters alone make a normalizer, which takes the text whole.
  const first = body.value('tokenizer') ?? (definitions.length > 0 ? 'keyword' : undefined);
  if (first === undefined) return undefined;
  const tokenizer = tokenizers.resolve(first);
  const filters = definitions.map((definition) => tokenFilters.resolve(definition));
  return [first, ...definitions].map((definition, filterCount) => ({
    name: isObject(definition) ? `__anonymous__${definition.type}` : String(definition),
    analyzer: new Chain(tokenizer, filters.slice(0, filterCount)),
  }));
}

/** Several texts are analysed as the values of one field. */
function tokensOf(analyzer: Analyzer, texts: readonly string[], gap: number, countMax: number): Token[] {
  const tokens: Token[] = [];
  let firstPosition = 0;
  let firstOffset = 0;
  for (const text of texts) {
    const found = analyzer.tokens(text, countMax + 1 - tokens.length);
    for (const token of found) {
      const [startOffset, endOffset] = [firstOffset + token.startOffset, firstOffset + token.endOffset];
      tokens.push({ ...token, position: firstPosition + token.position, startOffset, endOffset });
    }
    if (tokens.length > countMax) throw tooManyTokens(countMax);
    firstPosition += (found.at(-1)?.position ?? -1) + 1 + gap;
    firstOffset += text.length + 1;
  }
  return tokens;
}

function tokenToJson({ term, startOffset, endOffset, type, position }: Token): JsonObject {
  return { token: term, start_offset: startOffset, end_offset: endOffset, type, position };
}

function tooManyTokens(countMax: number): PleiadError {
  const reason =
    `The number of tokens produced by calling _analyze has exceeded the allowed maximum of [${countMax}]. ` +
    `This limit can be set by changing the [${mappingSettings.analyzedTokensMax.key}] index level setting.`;
  return new PleiadError(500, 'illegal_state_exception', reason);
}
