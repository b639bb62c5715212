import assert from 'node:assert';
import { ClusterState, type ClusterStateDiff, type RemovedKeys } from '#proto/internal/state.js';

type Entries = Map<string, unknown>;
type MapName = {
  [Name in keyof ClusterState]-?: ClusterState[Name] extends Entries ? Name : never;
}[keyof ClusterState];

/** The maps of a state travel entry by entry, and the rest of it whole. */
const MAP_NAMES = Object.entries(ClusterState.create())
  .filter(([, value]) => value instanceof Map)
  .map(([name]) => name as MapName);

/** Compares by identity, as a state shares its untouched entries with the one that it was made from. */
export function diffStates(previous: ClusterState, next: ClusterState): ClusterStateDiff {
  const removed = new Map<string, RemovedKeys>();
  for (const name of MAP_NAMES) {
    const keys = removedKeys(previous[name], next[name]);
    if (keys.length > 0) removed.set(name, { keys });
  }
  const changed = withMaps(next, (name) => changedEntries(previous[name], next[name]));
  return { fromStateUuid: previous.stateUuid, changed, removed };
}

/** The caller checks that `diff.fromStateUuid` is the uuid of `previous`. */
export function applyDiff(previous: ClusterState, { fromStateUuid, changed, removed }: ClusterStateDiff): ClusterState {
  assert(changed !== undefined && fromStateUuid === previous.stateUuid, 'the diff is from another state');
  return withMaps(changed, (name) => patch(previous[name], changed[name], removed.get(name)?.keys ?? []));
}

function withMaps(state: ClusterState, mapOf: (name: MapName) => Entries): ClusterState {
  return { ...state, ...Object.fromEntries(MAP_NAMES.map((name) => [name, mapOf(name)])) };
}

function changedEntries(previous: Entries, next: Entries): Entries {
  return new Map(previous === next ? [] : [...next].filter(([key, value]) => previous.get(key) !== value));
}

function removedKeys(previous: Entries, next: Entries): string[] {
  return previous === next ? [] : [...previous.keys()].filter((key) => !next.has(key));
}

function patch(base: Entries, changed: Entries, removed: string[]): Entries {
  if (changed.size === 0 && removed.length === 0) return base;
  const patched = new Map([...base, ...changed]);
  for (const key of removed) patched.delete(key);
  return patched;
}
