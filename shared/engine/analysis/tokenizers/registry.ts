import type { TokenFilter, Tokenizer } from '../analyzer.js';
import type { Factory } from '../factory.js';
import { lowercaseFilter } from '../filters/lowercase.js';
import { readEdgeGramSizes, readGramSizes } from '../gram-sizes.js';
import { charGroupTokenizer, letterTokenizer, whitespaceTokenizer } from './character-runs.js';
import { allWordsTokenizer, likeliestWordsTokenizer, smartChineseTokenizer } from './chinese.js';
import { classicTokenizer } from './classic.js';
import { keywordTokenizer } from './keyword.js';
import { ngramTokenizer } from './ngram.js';
import { pathHierarchyTokenizer } from './path-hierarchy.js';
import { readPatternTokenizer } from './pattern.js';
import { simplePatternSplitTokenizer, simplePatternTokenizer } from './simple-pattern.js';
import { standardTokenizer } from './standard.js';
import { thaiTokenizer } from './thai.js';
import { readTokenLength } from './token-length.js';
import { urlEmailTokenizer } from './url-email.js';

export const TOKENIZERS: Readonly<Record<string, Factory<Tokenizer>>> = {
  char_group: charGroupTokenizer,
  classic: (options) => classicTokenizer(readTokenLength(options)),
  edge_ngram: (options) => ngramTokenizer(options, readEdgeGramSizes(options)),
  ik_max_word: () => followedBy(allWordsTokenizer(), lowercaseFilter),
  ik_smart: () => followedBy(likeliestWordsTokenizer(), lowercaseFilter),
  keyword: () => keywordTokenizer,
  letter: () => letterTokenizer,
  lowercase: () => followedBy(letterTokenizer, lowercaseFilter),
  ngram: (options, settings) => ngramTokenizer(options, readGramSizes(options, settings)),
  path_hierarchy: pathHierarchyTokenizer,
  pattern: readPatternTokenizer,
  simple_pattern: simplePatternTokenizer,
  simple_pattern_split: simplePatternSplitTokenizer,
  smartcn_tokenizer: () => followedBy(smartChineseTokenizer(), lowercaseFilter),
  standard: (options) => standardTokenizer(readTokenLength(options)),
  thai: thaiTokenizer,
  uax_url_email: (options) => urlEmailTokenizer(readTokenLength(options)),
  whitespace: (options) => whitespaceTokenizer(readTokenLength(options)),
};

function followedBy(tokenizer: Tokenizer, filter: TokenFilter): Tokenizer {
  return (text, passage) => filter(tokenizer(text, passage), passage);
}
