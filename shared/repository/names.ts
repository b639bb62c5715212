import type { ClusterState } from '#proto/internal/state.js';
import type { Repository } from '#proto/v1/snapshots.js';
import { isWildcard } from '../cluster/names/index-names.js';
import { wildcardMatcher } from '../text/wildcard.js';
import { repositoryMissing } from './errors.js';

const FORBIDDEN_CHARACTERS = ['\\', '/', '*', '?', '"', '<', '>', '|', ',', '#'];
const NAME_BYTES_MAX = 255;

/** What keeps a repository or a snapshot from having this name, if anything. */
export function problemWithName(name: string): string | undefined {
  if (name === '') return 'cannot be empty';
  if (/\s/.test(name)) return 'must not contain whitespace';
  if (name.startsWith('_')) return "must not start with '_'";
  if (!name.isWellFormed()) return 'must be valid Unicode';
  if (Buffer.byteLength(name) > NAME_BYTES_MAX) return `must not be longer than ${NAME_BYTES_MAX} bytes`;
  const isForbidden = FORBIDDEN_CHARACTERS.some((character) => name.includes(character));
  return isForbidden ? `must not contain the following characters [${FORBIDDEN_CHARACTERS.join(', ')}]` : undefined;
}

/** The items that names, wildcards and exclusions select, in their own order. `onMissing` hears of unknown names. */
export function selectByName<Item extends { readonly name: string }>(
  items: readonly Item[],
  expressions: readonly string[],
  onMissing: (name: string) => void,
): Item[] {
  const selected = new Set<Item>();
  let wildcardSeen = false;
  for (const expression of expressions) {
    const excludes = wildcardSeen && expression.startsWith('-');
    const fits = wildcardMatcher(expression === '_all' ? '*' : expression.slice(excludes ? 1 : 0));
    const matches = items.filter(({ name }) => fits(name));
    for (const item of matches) selected[excludes ? 'delete' : 'add'](item);
    if (isWildcard(expression)) wildcardSeen = true;
    else if (matches.length === 0 && !excludes) onMissing(expression);
  }
  return items.filter((item) => selected.has(item));
}

/** No expression at all selects every repository. */
export function selectRepositories(state: ClusterState, expressions: readonly string[]): Repository[] {
  return selectByName([...state.repositories.values()], expressions.length === 0 ? ['*'] : expressions, (name) => {
    throw repositoryMissing(name);
  });
}

export function repositoryNamed(state: ClusterState, name: string): Repository {
  const repository = state.repositories.get(name);
  if (repository === undefined) throw repositoryMissing(name);
  return repository;
}
