// The `wait_for_*` conditions of a health request that a cluster state alone decides.
import type { ClusterState } from '#proto/internal/state.js';
import { type CopyCounts, type HealthRequest, HealthStatus } from '#proto/v1/cluster.js';
import { illegalArgument } from '#shared/errors/common.js';
import { parseActiveShards } from '#shared/settings/index-settings.js';

type Condition = (copies: CopyCounts, state: ClusterState) => boolean;

const COMPARISONS: Record<string, (actual: number, wanted: number) => boolean> = {
  '': (actual, wanted) => actual === wanted,
  '>=': (actual, wanted) => actual >= wanted,
  '<=': (actual, wanted) => actual <= wanted,
  '>': (actual, wanted) => actual > wanted,
  '<': (actual, wanted) => actual < wanted,
};
const SYMBOLS: Record<string, string> = { ge: '>=', le: '<=', gt: '>', lt: '<' };

/** Throws if one of them is malformed. */
export function parseHealthConditions(request: HealthRequest): Condition {
  const { waitForStatus, waitForActiveShards, waitForNodes } = request;
  const conditions: Condition[] = [];
  if (waitForStatus !== HealthStatus.UNSPECIFIED) conditions.push(({ status }) => status <= waitForStatus);
  if (request.waitForNoRelocatingShards) conditions.push(({ relocating }) => relocating === 0);
  if (request.waitForNoInitializingShards) conditions.push(({ initializing }) => initializing === 0);
  if (waitForActiveShards !== undefined) conditions.push(activeCopiesCondition(waitForActiveShards));
  if (waitForNodes !== undefined) conditions.push(nodeCountCondition(waitForNodes));
  return (copies, state) => conditions.every((holds) => holds(copies, state));
}

function activeCopiesCondition(text: string): Condition {
  const wanted = parseActiveShards(text);
  if (wanted === 'all') return ({ unassigned, initializing }) => unassigned + initializing === 0;
  return ({ active }) => active >= wanted;
}

function nodeCountCondition(text: string): Condition {
  const symbolic = text.replace(/^(ge|le|gt|lt)\((.*)\)$/, (_, word: string, count: string) => SYMBOLS[word] + count);
  const [, symbol, count] = /^([<>]=?|)(\d+)$/.exec(symbolic) ?? [];
  if (count === undefined)
    throw illegalArgument(`[wait_for_nodes] takes a count such as 3, >=3 or ge(3), not [${text}]`);
  return (_, state) => COMPARISONS[symbol](state.nodes.size, Number(count));
}
