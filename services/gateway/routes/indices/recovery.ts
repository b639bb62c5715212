import type { ClusterState } from '#proto/internal/state.js';
import type { RecoveryStats } from '#proto/v1/shards.js';
import { ipOf } from '#shared/cluster/node-selector.js';
import { illegalArgument } from '#shared/errors/common.js';
import { expandingTo, readIndexSelector } from '../../dialect/index-selector.js';
import {
  bytesProgressOf,
  durationMsOf,
  filesProgressOf,
  operationsOf,
  readRecoveryFilter,
  type Recovery,
} from '../../reports/recovery.js';
import { readReportFormat } from '../../reports/report-format.js';
import { perIndex } from '../../reports/shard-groups.js';
import type { Route } from '../../route.js';

export const indexRecovery: Route = {
  endpoints: ['GET /_recovery', 'GET /:index/_recovery'],
  prepare({ params }) {
    if (params.boolean('detailed')) throw illegalArgument('[detailed] is not supported: recoveries keep no file list');
    const indices = expandingTo(['open', 'closed'], readIndexSelector(params));
    const recoveriesIn = readRecoveryFilter(params);
    const format = readReportFormat(params);

    return async (backend, call) => {
      const recoveries = recoveriesIn(await backend.indices.stats({ indices }, call));
      const { state } = backend.view;
      const byIndex = perIndex(recoveries, (copies) => ({ shards: copies.map((copy) => renderRecovery(copy, state)) }));
      return { json: format(byIndex) };
    };
  },
};

function renderRecovery({ shard, primary, nodeId, recovery }: Recovery, state: ClusterState): object {
  return {
    id: shard,
    type: recovery.type,
    stage: recovery.stage,
    primary,
    start_time_in_millis: recovery.startTimeMs,
    stop_time_in_millis: recovery.stopTimeMs,
    total_time_in_millis: durationMsOf(recovery),
    source: recovery.snapshotSource ?? renderEnd(recovery.sourceNodeId, state),
    target: renderEnd(nodeId, state),
    index: renderCopying(recovery),
    translog: renderReplay(recovery),
    // Pages are checked as they are read, so there is no such stage.
    verify_index: { check_index_time_in_millis: 0, total_time_in_millis: 0 },
  };
}

function renderEnd(id: string | undefined, state: ClusterState): object {
  const node = state.nodes.get(id ?? '');
  if (node === undefined) return { id };
  return { id, host: node.host, transport_address: node.transportAddress, ip: ipOf(node), name: node.name };
}

function renderReplay(recovery: RecoveryStats): object {
  return {
    recovered: recovery.operationsRecovered,
    ...operationsOf(recovery),
    total_on_start: recovery.type === 'EMPTY_STORE' ? 0 : -1,
    total_time_in_millis: replayMsOf(recovery),
  };
}

function replayMsOf(recovery: RecoveryStats): number {
  const startTimeMs = recovery.translogStartTimeMs;
  return startTimeMs === undefined ? 0 : durationMsOf({ ...recovery, startTimeMs });
}

function renderCopying(recovery: RecoveryStats): object {
  return {
    size: {
      total_in_bytes: recovery.bytesTotal,
      reused_in_bytes: recovery.bytesReused,
      recovered_in_bytes: recovery.bytesRecovered,
      percent: bytesProgressOf(recovery),
    },
    files: {
      total: recovery.filesTotal,
      reused: recovery.filesReused,
      recovered: recovery.filesRecovered,
      percent: filesProgressOf(recovery),
    },
    total_time_in_millis: durationMsOf(recovery) - replayMsOf(recovery),
    source_throttle_time_in_millis: recovery.sourceThrottleMs,
    target_throttle_time_in_millis: recovery.targetThrottleMs,
  };
}
