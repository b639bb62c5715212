import type { Node } from '#proto/internal/state.js';
import type { RecoveryStats } from '#proto/v1/shards.js';
import { formatInstant } from '../../reports/quantities.js';
import {
  bytesProgressOf,
  durationMsOf,
  filesProgressOf,
  operationsOf,
  readRecoveryFilter,
} from '../../reports/recovery.js';
import { expandingTo, readIndexSelector } from '../../dialect/index-selector.js';
import { bytes, count, duration, figure, text } from './column.js';
import { shardColumns } from './common-columns.js';
import { tableRoute } from './table.js';

interface Row extends RecoveryStats {
  readonly index: string;
  readonly shard: number;
  readonly source: Node | undefined;
  readonly target: Node | undefined;
}

const NONE = 'n/a';

export const catRecovery = tableRoute<Row>({
  endpoints: ['GET /_cat/recovery', 'GET /_cat/recovery/:index'],
  columns: [
    ...shardColumns,
    text('start_time start', 'when it began', (row) => formatInstant(row.startTimeMs)),
    text('start_time_millis start_millis', 'the same, in milliseconds since 1970', (row) => row.startTimeMs),
    text('stop_time stop', 'when it ended', (row) => row.stopTimeMs && formatInstant(row.stopTimeMs)),
    text('stop_time_millis stop_millis', 'the same, in milliseconds since 1970', (row) => row.stopTimeMs),
    duration('time t ti', 'how long it has taken', durationMsOf),
    text('type ty', 'where the data comes from', (row) => row.type.toLowerCase()),
    text('stage st', 'how far it has come', (row) => row.stage.toLowerCase()),
    text('source_host shost', 'host that sends', (row) => row.source?.host ?? NONE),
    text('source_node snode', 'node that sends', (row) => row.source?.name ?? NONE),
    text('target_host thost', 'host that recovers', (row) => row.target?.host ?? NONE),
    text('target_node tnode', 'node that recovers', (row) => row.target?.name ?? NONE),
    text('repository rep', 'repository that is restored from', (row) => row.snapshotSource?.repository ?? NONE),
    text('snapshot snap', 'snapshot that is restored', (row) => row.snapshotSource?.snapshot ?? NONE),
    count('files f', 'segments to copy', (row) => row.filesTotal - row.filesReused),
    count('files_recovered fr', 'segments copied', (row) => row.filesRecovered),
    figure('files_percent fp', 'share of the segments copied', filesProgressOf),
    count('files_total tf', 'segments in all', (row) => row.filesTotal),
    bytes('bytes b', 'bytes to copy', (row) => row.bytesTotal - row.bytesReused),
    bytes('bytes_recovered br', 'bytes copied', (row) => row.bytesRecovered),
    figure('bytes_percent bp', 'share of the bytes copied', bytesProgressOf),
    bytes('bytes_total tb', 'bytes in all', (row) => row.bytesTotal),
    count('translog_ops to', 'operations to replay, or -1 if not known yet', (row) => operationsOf(row).total),
    count('translog_ops_recovered tor', 'operations replayed', (row) => row.operationsRecovered),
    figure('translog_ops_percent top', 'share of the operations replayed', (row) => operationsOf(row).percent),
  ],
  shown: 'index shard time type stage source_* target_* repository snapshot files* bytes* translog_*',
  prepare(params) {
    const indices = expandingTo(['open', 'closed'], readIndexSelector(params));
    const recoveriesIn = readRecoveryFilter(params);

    return async (backend, call) => {
      const recoveries = recoveriesIn(await backend.indices.stats({ indices }, call));
      const { nodes } = backend.view.state;
      return recoveries.map(({ index, shard, nodeId, recovery }) => ({
        ...recovery,
        index,
        shard,
        source: nodes.get(recovery.sourceNodeId ?? ''),
        target: nodes.get(nodeId),
      }));
    };
  },
});
