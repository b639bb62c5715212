import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { Passage } from '../passage.js';
import { compilePattern, type Pattern, readPattern, replacer } from '../pattern.js';
import { Rewrite } from '../rewrite.js';
import { changingTerms, stacking } from './kinds.js';

export function patternReplaceFilter(options: ObjectReader): TokenFilter {
  const countMax = (options.boolean('all') ?? true) ? Infinity : 1;
  const replace = replacer(readPattern(options), options.string('replacement') ?? '', countMax);
  const change = (term: string, passage = new Passage(term.length)): string => {
    const rewrite = new Rewrite(term, passage);
    replace(term, rewrite);
    return rewrite.result;
  };
  return Object.assign(changingTerms(change), { normalize: change });
}

/** A token for each group of each match. A term without any stays. */
export function patternCaptureFilter(options: ObjectReader): TokenFilter {
  const patterns = (options.strings('patterns') ?? options.missing('patterns')).map((source) => compilePattern(source));
  const keepsOriginal = options.boolean('preserve_original') ?? true;
  return stacking((term) => {
    const spans = patterns.flatMap((pattern) => [...captures(pattern, term)]).sort(([a], [b]) => a - b);
    const parts = spans.map(([start, end]) => term.slice(start, end));
    return keepsOriginal || parts.length === 0 ? [term, ...parts.filter((part) => part !== term)] : parts;
  });
}

function* captures(pattern: Pattern, term: string): Iterable<[number, number]> {
  const matcher = pattern.matcher(term);
  while (matcher.find()) {
    for (let group = 1; group <= pattern.groupCount(); group++) {
      if (matcher.end(group) > matcher.start(group)) yield [matcher.start(group), matcher.end(group)];
    }
  }
}
