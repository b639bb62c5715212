import type { ClusterState } from '#proto/internal/state.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { renderRoutingOf } from './routing.js';

/** What `?level=shards` shows of a copy besides its figures. */
export function renderCopyDetails(copy: ShardStats, state: ClusterState): object {
  const { commit } = copy;
  return {
    routing: renderRoutingOf(copy, state),
    commit: commit && {
      id: commit.id,
      generation: commit.generation,
      user_data: { max_seq_no: String(commit.maxSeqNo), history_uuid: commit.historyId },
      num_docs: commit.docs,
    },
    seq_no: {
      max_seq_no: copy.maxSeqNo,
      local_checkpoint: copy.localCheckpoint,
      global_checkpoint: copy.globalCheckpoint,
    },
  };
}
