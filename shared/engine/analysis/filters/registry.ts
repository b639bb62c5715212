import type { FilterFactory } from '../factory.js';
import { readGramSizes } from '../gram-sizes.js';
import * as spelling from '../languages/normalization.js';
import { snowballFilter, stemmerFilter } from '../languages/stemmers/registry.js';
import { decompounderFilter } from './decompounder.js';
import { fingerprintFilter } from './fingerprint.js';
import { asciiFoldingFilter, cjkWidthFilter, decimalDigitFilter } from './folding.js';
import { readCjkBigramFilter } from './graph/cjk-bigram.js';
import { commonGramsFilter } from './graph/common-grams.js';
import { flattenGraph } from './graph/flatten.js';
import { readShingleFilter } from './graph/shingle.js';
import { synonymGraphFilter } from './graph/synonym-graph.js';
import { synonymFilter } from './graph/synonym.js';
import { wordDelimiterFilter } from './graph/word-delimiter.js';
import { keywordRepeatFilter, readKeywordMarkerFilter, readStemmerOverrideFilter } from './keywords.js';
import { normalizing } from './kinds.js';
import { readLowercaseFilter, upperCase } from './lowercase.js';
import { minHashFilter } from './min-hash.js';
import { multiplexerFilter } from './multiplexer.js';
import { edgeNgramFilter, ngramFilter, reverseFilter } from './ngram.js';
import { patternCaptureFilter, patternReplaceFilter } from './pattern.js';
import { conditionFilter, predicateFilter } from './scripted.js';
import { keepFilter, keepTypesFilter, lengthFilter, limitFilter, removeDuplicates, uniqueFilter } from './selection.js';
import { readStopFilter } from './stop.js';
import {
  apostropheFilter,
  classicFilter,
  delimitedPayloadFilter,
  readElisionFilter,
  trimFilter,
  truncateFilter,
} from './trimming.js';

export const TOKEN_FILTERS: Readonly<Record<string, FilterFactory>> = {
  apostrophe: () => apostropheFilter,
  arabic_normalization: () => spelling.arabicNormalization,
  arabic_stem: () => stemmerFilter('arabic'),
  asciifolding: asciiFoldingFilter,
  brazilian_stem: () => stemmerFilter('brazilian'),
  cjk_bigram: readCjkBigramFilter,
  cjk_width: () => cjkWidthFilter,
  classic: () => classicFilter,
  common_grams: commonGramsFilter,
  condition: conditionFilter,
  czech_stem: () => stemmerFilter('czech'),
  decimal_digit: () => decimalDigitFilter,
  delimited_payload: delimitedPayloadFilter,
  dictionary_decompounder: decompounderFilter,
  dutch_stem: () => snowballFilter('dutch'),
  edge_ngram: edgeNgramFilter,
  elision: readElisionFilter,
  fingerprint: fingerprintFilter,
  flatten_graph: () => flattenGraph,
  french_stem: () => snowballFilter('french'),
  german_normalization: () => spelling.germanNormalization,
  hindi_normalization: () => spelling.hindiNormalization,
  keep: keepFilter,
  keep_types: keepTypesFilter,
  keyword_marker: readKeywordMarkerFilter,
  keyword_repeat: () => keywordRepeatFilter,
  length: lengthFilter,
  limit: limitFilter,
  lowercase: readLowercaseFilter,
  min_hash: minHashFilter,
  multiplexer: multiplexerFilter,
  ngram: (options, { settings }) => ngramFilter(options, readGramSizes(options, settings)),
  pattern_capture: patternCaptureFilter,
  pattern_replace: patternReplaceFilter,
  persian_normalization: () => spelling.persianNormalization,
  porter_stem: () => stemmerFilter('porter'),
  predicate_token_filter: predicateFilter,
  remove_duplicates: () => removeDuplicates,
  reverse: () => reverseFilter,
  russian_stem: () => snowballFilter('russian'),
  scandinavian_folding: () => spelling.scandinavianFolding,
  scandinavian_normalization: () => spelling.scandinavianNormalization,
  serbian_normalization: () => spelling.serbianNormalization,
  shingle: readShingleFilter,
  snowball: (options) => snowballFilter(options.string('language') ?? options.string('name') ?? 'english'),
  sorani_normalization: () => spelling.soraniNormalization,
  stemmer: (options) => stemmerFilter(options.string('language') ?? options.string('name') ?? 'porter'),
  stemmer_override: readStemmerOverrideFilter,
  stop: readStopFilter,
  synonym: synonymFilter,
  synonym_graph: synonymGraphFilter,
  trim: () => trimFilter,
  truncate: truncateFilter,
  unique: uniqueFilter,
  uppercase: () => normalizing(upperCase),
  word_delimiter: (options) => wordDelimiterFilter(options, false),
  word_delimiter_graph: (options) => wordDelimiterFilter(options, true),
};
