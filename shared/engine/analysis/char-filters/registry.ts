import type { CharFilter } from '../analyzer.js';
import type { Factory } from '../factory.js';
import { readPattern, replacer } from '../pattern.js';
import { htmlStripCharFilter } from './html-strip.js';
import { mappingCharFilter } from './mapping.js';

export const CHAR_FILTERS: Readonly<Record<string, Factory<CharFilter>>> = {
  html_strip: htmlStripCharFilter,
  mapping: mappingCharFilter,
  pattern_replace: (options) => replacer(readPattern(options), options.string('replacement') ?? ''),
};
