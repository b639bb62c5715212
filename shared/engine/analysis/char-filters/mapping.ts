import type { ObjectReader } from '#shared/json/object-reader.js';
import type { CharFilter } from '../analyzer.js';
import { readArrowRules } from '../options.js';
import { Trie } from '../trie.js';

/** Replaces the longest key that starts at each place. */
export function mappingCharFilter(options: ObjectReader): CharFilter {
  const replacements = new Trie<number, string>();
  for (const [from, to] of readArrowRules(options, 'mappings') ?? options.missing('mappings')) {
    const node = replacements.nodeAt(from.split('').map((unit) => unit.charCodeAt(0)));
    if (node.value !== undefined) throw options.error(`match "${from}" was already added`);
    node.value = to;
  }

  return (text, rewrite) => {
    const unitAt = (at: number): number => text.charCodeAt(at);
    for (let start = 0; start < text.length;) {
      const match = replacements.longestMatch(unitAt, start, text.length);
      if (match !== undefined) rewrite.replace(start, match.end, match.value);
      start = match?.end ?? start + 1;
    }
  };
}
