// What a shrink needs to know of the shards.
import type { IndexState } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import type { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Service } from '#shared/rpc/service.js';
import type { Done, Step } from '../../action.js';

type Indices = Service<typeof IndexServiceDefinition>;

const COUNT_SHARDS = 'branching-check-prerequisites';

export function shardsByNumber(shards: number): Step {
  return { name: COUNT_SHARDS, apply: ({ index }) => shrinkTo(index, shards) };
}

/** As few shards as stay within the size, on average. */
export function shardsBySize(shardBytesMax: number): Step {
  return {
    name: COUNT_SHARDS,
    async perform({ index }, indices) {
      await indices.refresh({ indices: IndexSelector.create({ expressions: [index.name] }) });
      const primaries = (await copiesOf(index, indices)).filter(({ primary }) => primary);
      if (primaries.length < index.shards.length) return undefined;
      const bytes = primaries.flatMap(({ segments }) => segments).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
      let shards = Math.min(Math.max(1, Math.ceil(bytes / shardBytesMax)), index.shards.length);
      while (index.shards.length % shards !== 0) shards++;
      return shrinkTo(index, shards);
    },
  };
}

export const countOperations: Step = {
  name: 'count-operations',
  async perform({ index }, indices) {
    const shrinkOperations = await settledOperations(index, indices);
    return shrinkOperations === undefined ? undefined : { noted: { shrinkOperations } };
  },
};

/** A write may have been on its way when the index was blocked, or an operator may have lifted the block. */
export const checkNothingWritten: Step = {
  name: 'is-shrunken-index',
  async perform({ index, progress }, indices) {
    const operations = await settledOperations(index, indices);
    if (operations === undefined) return undefined;
    return operations === progress.shrinkOperations ? {} : { jump: 'start_of_action' };
  },
};

function shrinkTo({ name, shards: { length: from } }: IndexState, shrinkShards: number): Done {
  if (from === shrinkShards) return { jump: 'next_action' };
  if (from % shrinkShards === 0) return { noted: { shrinkShards } };
  throw illegalArgument(`the [${from}] shards of index [${name}] are not a multiple of [${shrinkShards}]`);
}

/** Undefined unless each primary has answered, and its copies have all its operations. */
async function settledOperations(index: IndexState, indices: Indices): Promise<number | undefined> {
  const copies = await copiesOf(index, indices);
  const lastSeqNos = new Map(copies.filter(({ primary }) => primary).map(({ shard, maxSeqNo }) => [shard, maxSeqNo]));
  if (lastSeqNos.size < index.shards.length) return undefined;
  if (copies.some(({ shard, localCheckpoint }) => localCheckpoint !== lastSeqNos.get(shard))) return undefined;
  return [...lastSeqNos.values()].reduce((sum, seqNo) => sum + seqNo + 1, 0);
}

async function copiesOf(index: IndexState, indices: Indices): Promise<ShardStats[]> {
  const { shards } = await indices.stats({ indices: IndexSelector.create({ expressions: [index.name] }) });
  return shards.filter(({ indexUuid }) => indexUuid === index.uuid);
}
