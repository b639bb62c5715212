import type { ObjectReader } from '#shared/json/object-reader.js';
import type { CharFilter, TokenFilter, Tokenizer } from '../analyzer.js';
import { Chain } from '../chain.js';
import { cjkWidthFilter, decimalDigitFilter } from '../filters/folding.js';
import { cjkBigramFilter } from '../filters/graph/cjk-bigram.js';
import { keywordMarkerFilter, stemmerOverrideFilter } from '../filters/keywords.js';
import { LOWERCASE_BY_LANGUAGE, lowercaseFilter } from '../filters/lowercase.js';
import { stopFilter } from '../filters/stop.js';
import { apostropheFilter, elisionFilter, FRENCH_ARTICLES } from '../filters/trimming.js';
import { wordMatcher } from '../filters/word-matcher.js';
import {
  arabicNormalization,
  germanNormalization,
  hindiNormalization,
  persianNormalization,
  soraniNormalization,
} from '../languages/normalization.js';
import { possessiveFilter, snowballFilter, stemmerFilter } from '../languages/stemmers/registry.js';
import { readWords } from '../languages/stop-words.js';
import { readList } from '../options.js';
import { standardTokenizer } from '../tokenizers/standard.js';
import { thaiTokenizer } from '../tokenizers/thai.js';
import { TOKEN_LENGTH_DEFAULT } from '../tokenizers/token-length.js';

/** How a language departs from the usual: standard tokens, lower case, its stop words, and the stemmer of its name. */
interface Language {
  readonly charFilters?: readonly CharFilter[];
  readonly tokenizer?: () => Tokenizer;
  readonly beforeStop?: readonly TokenFilter[];
  readonly afterStop?: readonly TokenFilter[];
  readonly stemmer?: string | null;
}

const ITALIAN_ARTICLES = 'c l all dall dell nell sull coll pell gl agl dagl degl negl sugl un m t s v d'.split(' ');
const DUTCH_STEMS = new Map(Object.entries({ fiets: 'fiets', bromfiets: 'bromfiets', ei: 'eier', kind: 'kinder' }));

const nonJoinerAsSpace: CharFilter = (text, rewrite) => {
  for (const { index } of text.matchAll(/\u200c/g)) rewrite.replace(index, index + 1, ' ');
};

const LANGUAGES: Readonly<Record<string, Language>> = {
  arabic: { beforeStop: [lowercaseFilter, decimalDigitFilter], afterStop: [arabicNormalization] },
  armenian: {},
  basque: {},
  brazilian: {},
  bulgarian: {},
  catalan: { beforeStop: [elisionFilter(['d', 'l', 'm', 'n', 's', 't']), lowercaseFilter] },
  cjk: { beforeStop: [cjkWidthFilter, lowercaseFilter, cjkBigramFilter()], stemmer: null },
  czech: {},
  danish: {},
  dutch: { afterStop: [stemmerOverrideFilter(DUTCH_STEMS)] },
  english: { beforeStop: [possessiveFilter, lowercaseFilter] },
  finnish: {},
  french: { beforeStop: [elisionFilter(FRENCH_ARTICLES), lowercaseFilter], stemmer: 'light_french' },
  german: { afterStop: [germanNormalization], stemmer: 'light_german' },
  greek: { beforeStop: [LOWERCASE_BY_LANGUAGE.greek] },
  hindi: { beforeStop: [lowercaseFilter, decimalDigitFilter, hindiNormalization] },
  hungarian: {},
  indonesian: {},
  irish: {
    beforeStop: [stopFilter(['h', 'n', 't'], true), elisionFilter(['d', 'm', 'b']), LOWERCASE_BY_LANGUAGE.irish],
  },
  italian: { beforeStop: [elisionFilter(ITALIAN_ARTICLES), lowercaseFilter], stemmer: 'light_italian' },
  latvian: {},
  lithuanian: {},
  norwegian: {},
  persian: {
    charFilters: [nonJoinerAsSpace],
    beforeStop: [lowercaseFilter, decimalDigitFilter, arabicNormalization, persianNormalization],
    stemmer: null,
  },
  portuguese: { stemmer: 'light_portuguese' },
  romanian: {},
  russian: {},
  sorani: { beforeStop: [soraniNormalization, lowercaseFilter, decimalDigitFilter] },
  spanish: { stemmer: 'light_spanish' },
  swedish: {},
  thai: { tokenizer: thaiTokenizer, beforeStop: [lowercaseFilter, decimalDigitFilter], stemmer: null },
  turkish: { beforeStop: [apostropheFilter, LOWERCASE_BY_LANGUAGE.turkish] },
};

export const LANGUAGE_ANALYZERS = Object.fromEntries(
  Object.keys(LANGUAGES).map((name) => [name, (options: ObjectReader) => languageAnalyzer(name, options)]),
);

function languageAnalyzer(name: string, options: ObjectReader): Chain {
  const { charFilters, tokenizer, beforeStop = [lowercaseFilter], afterStop = [], stemmer = name } = LANGUAGES[name];
  const filters = [...beforeStop, readStopWords(options, name)];
  const unstemmed = stemmer === null ? undefined : readList(options, 'stem_exclusion');
  if (unstemmed !== undefined) filters.push(keywordMarkerFilter(wordMatcher(unstemmed)));
  filters.push(...afterStop);
  if (stemmer !== null) filters.push(stemmerFilter(stemmer));
  return new Chain(tokenizer?.() ?? standardTokenizer(TOKEN_LENGTH_DEFAULT), filters, charFilters);
}

export function snowballAnalyzer(options: ObjectReader): Chain {
  const language = (options.string('language') ?? options.string('name') ?? 'english').toLowerCase();
  const filters = [
    ...(language === 'english' || language === 'porter' ? [possessiveFilter] : []),
    language === 'turkish' ? LOWERCASE_BY_LANGUAGE.turkish : lowercaseFilter,
    readStopWords(options, ['english', 'dutch', 'german', 'french'].includes(language) ? language : 'none'),
    snowballFilter(language),
  ];
  return new Chain(standardTokenizer(TOKEN_LENGTH_DEFAULT), filters);
}

export function readStopWords(options: ObjectReader, fallback: string): TokenFilter {
  return stopFilter(readWords(options, 'stopwords', `_${fallback}_`), options.boolean('stopwords_case'));
}
