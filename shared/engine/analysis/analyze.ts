// The `_analyze` API.
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { Settings } from '#shared/settings/setting.js';
import type { Mapping } from '../mapping/mapping.js';
import { mappingSettings } from '../mapping/settings.js';
import type { Analyzer, Token } from './analyzer.js';
import { Chain, POSITION_GAP_DEFAULT, type Recipe, rewritesOf } from './chain.js';
import { normalizing } from './filters/kinds.js';
import { analysisOf, type IndexAnalysis, nameOf } from './index-analysis.js';
import { Passage } from './passage.js';
import { keywordTokenizer } from './tokenizers/keyword.js';

/** What the request asks to have its text analysed by. */
interface Choice {
  readonly name: string;
  readonly analyzer: Analyzer;
  /** The positions left free between two texts. */
  readonly gap: number;
}

/** The response to a request's body. `mapping` is that of the index, if the request names one. */
export function analyze(request: Json, mapping?: Mapping): JsonObject {
  const toError = (reason: string): PleiadError => new PleiadError(400, 'x_content_parse_exception', reason);
  const body = new ObjectReader('analyze_request', request, toError);
  const settings = mapping?.settings ?? Settings.EMPTY;
  const texts = body.strings('text') ?? [];
  const explain = body.boolean('explain') ?? false;
  const attributes = body.strings('attributes') ?? [];
  const choice = readChoice(body, analysisOf(settings), mapping);
  body.finish();
  if (texts.length === 0) throw validationFailed('text is missing');

  const countMax = settings.get(mappingSettings.analyzedTokensMax);
  const run = (analyzer: Analyzer): Token[] => tokensOf(analyzer, texts, choice.gap, countMax);
  if (!explain) return { tokens: run(choice.analyzer).map(tokenToJson) };

  const step = (name: string, analyzer: Analyzer): JsonObject => ({
    name,
    tokens: run(analyzer).map((token) => ({ ...tokenToJson(token), ...attributesOf(token, analyzer, attributes) })),
  });
  const { name, analyzer } = choice;
  if (analyzer instanceof Chain && analyzer.recipe) return { detail: detailOf(analyzer, analyzer.recipe, texts, step) };
  return { detail: { custom_analyzer: false, analyzer: step(name, analyzer) } };
}

function readChoice(body: ObjectReader, analysis: IndexAnalysis, mapping: Mapping | undefined): Choice {
  const [name, field, normalizer] = [body.string('analyzer'), body.string('field'), body.string('normalizer')];
  const recipe = {
    charFilters: body.list('char_filter'),
    tokenizer: body.value('tokenizer'),
    filters: body.list('filter'),
  };
  if (recipe.tokenizer !== undefined || recipe.charFilters.length + recipe.filters.length > 0) {
    if ((name ?? field ?? normalizer) !== undefined) {
      throw validationFailed('cannot define extra components on a named or field-specific analyzer');
    }
    return { name: 'custom', analyzer: analysis.customChain(recipe), gap: POSITION_GAP_DEFAULT };
  }
  if (normalizer !== undefined) {
    if (mapping === undefined) throw validationFailed('index is required if normalizer is specified');
    if (name !== undefined) throw validationFailed('tokenizer/analyze should be null if normalizer is specified');
    return { name: normalizer, analyzer: analysis.normalizers.get(normalizer), gap: 0 };
  }
  if (name === undefined && field !== undefined) return choiceOfField(field, analysis, mapping);
  const analyzer = analysis.analyzers.get(name ?? 'default');
  return { name: name ?? (mapping ? 'default' : 'standard'), analyzer, gap: mapping ? analyzer.positionGap : 0 };
}

function choiceOfField(name: string, analysis: IndexAnalysis, mapping: Mapping | undefined): Choice {
  if (mapping === undefined) throw illegalArgument('analysis based on a specific field requires an index');
  const field = mapping.field(name);
  const analyzer = field === undefined ? analysis.analyzers.get('default') : field.analyzer;
  if (analyzer !== undefined) return { name, analyzer, gap: POSITION_GAP_DEFAULT };
  if (field?.terms?.textual) {
    const { normalize } = field.terms;
    return { name, analyzer: new Chain(keywordTokenizer, normalize && [normalizing(normalize)]), gap: 0 };
  }
  throw illegalArgument(`Can't process field [${name}], Analysis requests are only supported on tokenized fields`);
}

/** What each part of a custom chain passes on. */
function detailOf(
  { charFilters, tokenizer, filters }: Chain,
  recipe: Recipe,
  texts: readonly string[],
  step: (name: string, analyzer: Analyzer) => JsonObject,
): JsonObject {
  const rewrites = texts.map((text) => rewritesOf(text, charFilters));
  const upTo = (filterCount: number): Chain => new Chain(tokenizer, filters.slice(0, filterCount), charFilters);
  return {
    custom_analyzer: true,
    charfilters: recipe.charFilters.map((reference, i) => ({
      name: nameOf(reference),
      filtered_text: rewrites.map((steps) => steps[i].result),
    })),
    tokenizer: step(nameOf(recipe.tokenizer ?? 'keyword'), upTo(0)),
    tokenfilters: recipe.filters.map((reference, i) => step(nameOf(reference), upTo(i + 1))),
  };
}

/** Several texts are analysed as the values of one field. */
function tokensOf(analyzer: Analyzer, texts: readonly string[], gap: number, countMax: number): Token[] {
  const tokens: Token[] = [];
  let firstPosition = 0;
  let firstOffset = 0;
  for (const text of texts) {
    const passage = new Passage(text.length);
    let positionCount = 0;
    for (const token of analyzer instanceof Chain
      ? analyzer.stream(text, passage)
      : analyzer.tokens(text, countMax + 1)) {
      const [startOffset, endOffset] = [firstOffset + token.startOffset, firstOffset + token.endOffset];
      tokens.push({ ...token, position: firstPosition + token.position, startOffset, endOffset });
      if (tokens.length > countMax) throw tooManyTokens(countMax);
      positionCount = token.position + 1;
    }
    firstPosition += positionCount + passage.trailingGap + gap;
    firstOffset += text.length + 1;
  }
  return tokens;
}

function tokenToJson({ term, startOffset, endOffset, type, position, positionLength = 1 }: Token): JsonObject {
  const json = { token: term, start_offset: startOffset, end_offset: endOffset, type, position };
  return positionLength > 1 ? { ...json, positionLength } : json;
}

/** Those that are `wanted`, or all. */
function attributesOf(token: Token, analyzer: Analyzer, wanted: readonly string[]): JsonObject {
  const bytes = Array.from(Buffer.from(token.term), (byte) => byte.toString(16));
  const hasKeywords = analyzer instanceof Chain && analyzer.filters.some((filter) => filter.heedsKeywords);
  const all = Object.entries({
    bytes: `[${bytes.join(' ')}]`,
    ...(hasKeywords && { keyword: token.keyword ?? false }),
    positionLength: token.positionLength ?? 1,
    termFrequency: 1,
  });
  const isWanted = (key: string): boolean => wanted.some((name) => name.toLowerCase() === key.toLowerCase());
  return Object.fromEntries(all.filter(([key]) => wanted.length === 0 || isWanted(key)));
}

function tooManyTokens(countMax: number): PleiadError {
  const reason =
    `The number of tokens produced by calling _analyze has exceeded the allowed maximum of [${countMax}]. ` +
    `This limit can be set by changing the [${mappingSettings.analyzedTokensMax.key}] index level setting.`;
  return new PleiadError(400, 'illegal_state_exception', reason);
}
