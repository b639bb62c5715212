import assert from 'node:assert';
import type { ClusterState, ClusterStateDiff } from '#proto/internal/state.js';

/** Compares by identity, as a state shares its untouched nodes, indices and scripts with the one that it was made from. */
export function diffStates(previous: ClusterState, next: ClusterState): ClusterStateDiff {
  return {
    fromStateUuid: previous.stateUuid,
    changed: {
      ...next,
      nodes: changedEntries(previous.nodes, next.nodes),
      indices: changedEntries(previous.indices, next.indices),
      scripts: changedEntries(previous.scripts, next.scripts),
    },
    removedNodes: removedKeys(previous.nodes, next.nodes),
    removedIndices: removedKeys(previous.indices, next.indices),
    removedScripts: removedKeys(previous.scripts, next.scripts),
  };
}

/** The caller checks that `diff.fromStateUuid` is the uuid of `previous`. */
export function applyDiff(previous: ClusterState, diff: ClusterStateDiff): ClusterState {
  const { changed } = diff;
  assert(changed !== undefined && diff.fromStateUuid === previous.stateUuid, 'the diff is from another state');
  return {
    ...changed,
    nodes: patch(previous.nodes, changed.nodes, diff.removedNodes),
    indices: patch(previous.indices, changed.indices, diff.removedIndices),
    scripts: patch(previous.scripts, changed.scripts, diff.removedScripts),
  };
}

function changedEntries<Value>(previous: Map<string, Value>, next: Map<string, Value>): Map<string, Value> {
  return new Map([...next].filter(([key, value]) => previous.get(key) !== value));
}

function removedKeys<Value>(previous: Map<string, Value>, next: Map<string, Value>): string[] {
  return [...previous.keys()].filter((key) => !next.has(key));
}

function patch<Value>(base: Map<string, Value>, changed: Map<string, Value>, removed: string[]): Map<string, Value> {
  if (changed.size === 0 && removed.length === 0) return base;
  const patched = new Map([...base, ...changed]);
  for (const key of removed) patched.delete(key);
  return patched;
}
