// What a search sees of an index, given the names that led to it: all that any one of them shows.
import type { IndexState } from '#proto/internal/state.js';

/** A query, as JSON. Undefined for every document. */
export function filterThrough({ aliases }: IndexState, names: readonly string[]): string | undefined {
  if (aliases.size === 0) return undefined;
  const filters = new Set(names.map((name) => aliases.get(name)?.filter ?? ''));
  if (filters.has('')) return undefined;
  const listed = [...filters].join();
  return filters.size === 1 ? listed : `{"bool":{"should":[${listed}]}}`;
}

/** The routing values to search. Undefined for every shard. */
export function searchRoutingThrough(
  { aliases }: IndexState,
  names: readonly string[],
  requested: readonly string[],
): readonly string[] | undefined {
  const unrestricted = requested.length === 0 ? undefined : requested;
  const allowed: string[] = [];
  for (const name of names) {
    const routing = aliases.get(name)?.searchRouting;
    if (routing === undefined) return unrestricted;
    allowed.push(...routing.split(','));
  }
  return unrestricted === undefined ? allowed : allowed.filter((value) => requested.includes(value));
}
