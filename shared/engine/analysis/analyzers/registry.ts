import type { ObjectReader } from '#shared/json/object-reader.js';
import { Chain, type Recipe } from '../chain.js';
import type { Factory } from '../factory.js';
import { fingerprintFilter } from '../filters/fingerprint.js';
import { asciiFoldingFilter } from '../filters/folding.js';
import { lowercaseFilter } from '../filters/lowercase.js';
import type { IndexAnalysis } from '../index-analysis.js';
import { readCount, readList } from '../options.js';
import { readPattern } from '../pattern.js';
import { letterTokenizer } from '../tokenizers/character-runs.js';
import { BETWEEN_MATCHES, NON_WORD, patternTokenizer } from '../tokenizers/pattern.js';
import { standardTokenizer } from '../tokenizers/standard.js';
import { readTokenLength, TOKEN_LENGTH_DEFAULT } from '../tokenizers/token-length.js';
import { LANGUAGE_ANALYZERS, readStopWords, snowballAnalyzer } from './languages.js';
import { StandardAnalyzer } from './standard.js';

type ChainFactory = Factory<Chain, IndexAnalysis>;

export const ANALYZERS: Readonly<Record<string, ChainFactory>> = {
  ...LANGUAGE_ANALYZERS,
  chinese: chainOf('standard', 'lowercase', 'stop'),
  classic: chainOf('classic', 'classic', 'lowercase', 'stop'),
  custom: customAnalyzer,
  default: standardAnalyzer,
  fingerprint: fingerprintAnalyzer,
  ik_max_word: chainOf('ik_max_word'),
  ik_smart: chainOf('ik_smart'),
  keyword: chainOf('keyword'),
  pattern: patternAnalyzer,
  simple: chainOf('letter', 'lowercase'),
  smartcn: chainOf('smartcn_tokenizer', 'lowercase', 'porter_stem'),
  snowball: snowballAnalyzer,
  standard: standardAnalyzer,
  stop: (options) => new Chain(letterTokenizer, [lowercaseFilter, readStopWords(options, 'english')]),
  whitespace: chainOf('whitespace'),
};

export const NORMALIZERS: Readonly<Record<string, ChainFactory>> = {
  custom: (options, analysis) => analysis.customChain(readFilters(options)),
  lowercase: chainOf('keyword', 'lowercase'),
};

/** Of built-in parts, whatever the index has defined under their names. */
function chainOf(tokenizer: string, ...filters: string[]): ChainFactory {
  return (_, analysis) =>
    analysis.chain({ charFilters: [], tokenizer: { type: tokenizer }, filters: filters.map((type) => ({ type })) });
}

function readFilters(options: ObjectReader): Recipe {
  return { charFilters: readList(options, 'char_filter') ?? [], filters: readList(options, 'filter') ?? [] };
}

function customAnalyzer(options: ObjectReader, analysis: IndexAnalysis): Chain {
  const tokenizer = options.string('tokenizer') ?? options.missing('tokenizer');
  const chain = analysis.customChain({ ...readFilters(options), tokenizer });
  chain.positionGap = readCount(options, 'position_increment_gap', chain.positionGap, 0);
  return chain;
}

function standardAnalyzer(options: ObjectReader): Chain {
  if (options.remainingKeys().length === 0) return new StandardAnalyzer();
  return new Chain(standardTokenizer(readTokenLength(options)), [lowercaseFilter, readStopWords(options, 'none')]);
}

function patternAnalyzer(options: ObjectReader): Chain {
  const filters = (options.boolean('lowercase') ?? true) ? [lowercaseFilter] : [];
  const tokenizer = patternTokenizer(readPattern(options, NON_WORD), BETWEEN_MATCHES);
  return new Chain(tokenizer, [...filters, readStopWords(options, 'none')]);
}

function fingerprintAnalyzer(options: ObjectReader): Chain {
  const filters = [
    lowercaseFilter,
    asciiFoldingFilter(options),
    readStopWords(options, 'none'),
    fingerprintFilter(options),
  ];
  return new Chain(standardTokenizer(TOKEN_LENGTH_DEFAULT), filters);
}
