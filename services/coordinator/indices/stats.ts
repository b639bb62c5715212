import { DataServiceDefinition } from '#proto/internal/data.js';
import type { IndexStatsRequest, IndexStatsResponse } from '#proto/v1/indices.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { askNodes, REPORT_TIMEOUT_MS } from '../cluster/ask-nodes.js';
import type { CoordinatorContext } from '../context.js';
import { awaitFirstState } from '../readiness.js';
import { copiesOf, selectIndices } from './select.js';
import { countOutcomes } from './shard-counts.js';

/** Asks each node once. A copy that a node reports, but that the cluster state does not place there, is left out. */
export async function gatherStats(
  { transport, view }: CoordinatorContext,
  request: IndexStatsRequest,
): Promise<IndexStatsResponse> {
  await awaitFirstState(view);
  const { state } = view;
  const indices = selectIndices(state, request.indices, 'metadata_read', { forbidClosed: request.forbidClosed });
  const indexUuids = indices.map((index) => index.uuid);
  const copies = copiesOf(indices);
  const holders = new Set(copies.flatMap(({ copy }) => state.nodes.get(copy.nodeId) ?? []));

  const { answers, failures } = await askNodes([...holders], async (node) => {
    const data = transport.connect(DataServiceDefinition, node.transportAddress);
    const { shards } = await data.stats({ indexUuids }, { timeoutMs: REPORT_TIMEOUT_MS });
    return new Map(shards.map((stats) => [keyOf(stats), stats]));
  });
  const reasons = new Map(failures.map(({ nodeId, reason }) => [nodeId, reason]));
  const reports = copies.map(({ shard, copy }) => answers.get(copy.nodeId)?.get(keyOf(shard)));
  const outcomes = copies.map(({ copy }, i) => (reports[i] ? 'done' : (reasons.get(copy.nodeId) ?? 'absent')));
  return {
    counts: countOutcomes(copies, outcomes),
    shards: reports.filter((report) => report !== undefined),
    indices: indices.map((index) => index.name),
  };
}

function keyOf({ indexUuid, shard }: Pick<ShardStats, 'indexUuid' | 'shard'>): string {
  return `${indexUuid}/${shard}`;
}
