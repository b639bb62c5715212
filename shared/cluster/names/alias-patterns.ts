// A list of alias names and wildcards. An entry after the first that starts with `-` takes names away again.
import { wildcardMatcher } from '../../text/wildcard.js';
import { isWildcard } from './index-names.js';

/** The last pattern that fits a name decides. */
export function aliasMatcher(patterns: readonly string[]): (name: string) => boolean {
  const rules = patterns.map((pattern, place) => {
    const excludes = place > 0 && pattern.startsWith('-');
    const text = excludes ? pattern.slice(1) : pattern;
    return { excludes, fits: wildcardMatcher(text === '_all' ? '*' : text) };
  });
  return (name) => rules.findLast(({ fits }) => fits(name))?.excludes === false;
}

/** The names that the list asks for in full. As with indices, an exclusion before any wildcard counts as one. */
export function requiredAliases(patterns: readonly string[]): string[] {
  const required = new Set<string>();
  let wildcardSeen = false;
  for (const pattern of patterns) {
    wildcardSeen ||= isWildcard(pattern);
    if (wildcardSeen && pattern.startsWith('-')) {
      const excludes = wildcardMatcher(pattern.slice(1));
      for (const name of required) if (excludes(name)) required.delete(name);
    } else if (!isWildcard(pattern)) {
      required.add(pattern);
    }
  }
  return [...required].sort();
}
