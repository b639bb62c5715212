import type { Activity, ShardStats } from '#proto/v1/shards.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { sumOf } from './quantities.js';

/** The figures of the searches that named a group in `stats`, for the groups that match a pattern. */
export function searchGroupsOf(shards: readonly ShardStats[], patterns: readonly string[]): object | undefined {
  const matchers = patterns.map((pattern) => wildcardMatcher(pattern === '_all' ? '*' : pattern));
  const names = new Set(shards.flatMap(({ searchGroups }) => [...searchGroups.keys()]));
  const wanted = [...names].filter((name) => matchers.some((matches) => matches(name)));
  const figuresOf = (name: string): object => {
    const groups = shards.flatMap(({ searchGroups }) => searchGroups.get(name) ?? []);
    return {
      ...phaseFigures(
        'query',
        groups.flatMap(({ queries }) => queries ?? []),
      ),
      ...phaseFigures(
        'fetch',
        groups.flatMap(({ fetches }) => fetches ?? []),
      ),
    };
  };
  return wanted.length === 0 ? undefined : Object.fromEntries(wanted.map((name) => [name, figuresOf(name)]));
}

function phaseFigures(phase: string, activities: readonly Activity[]): object {
  return {
    [`${phase}_total`]: sumOf(activities, ({ total }) => total),
    [`${phase}_time_in_millis`]: Math.round(sumOf(activities, ({ timeMs }) => timeMs)),
    [`${phase}_current`]: sumOf(activities, ({ current }) => current),
  };
}
