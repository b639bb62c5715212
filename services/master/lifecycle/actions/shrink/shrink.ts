// Gathers an index on one node, makes an index of fewer shards from it, and puts that in its place.
// Nothing is given up before the last step, so whatever goes wrong until then, the action starts again.
import type { ObjectReader } from '#shared/json/object-reader.js';
import { parseBytes } from '#shared/settings/units.js';
import type { Action, Step } from '../../action.js';
import { blockWrites } from '../read-only.js';
import { readAtLeast } from '../settings.js';
import { awaitGathering, gather } from './gather.js';
import { checkNothingWritten, countOperations, shardsBySize, shardsByNumber } from './measure.js';
import { awaitTarget, createTarget, replaceSource } from './target.js';

export const shrink: Action = {
  name: 'shrink',
  phases: ['hot', 'warm'],
  endsWrites: true,
  steps: (options) => [
    readShardCount(options),
    blockWrites,
    gather,
    awaitGathering,
    countOperations,
    createTarget,
    awaitTarget,
    checkNothingWritten,
    replaceSource(options.boolean('allow_write_after_shrink') ?? false),
  ],
};

function readShardCount(options: ObjectReader): Step {
  const shards = readAtLeast(options, 'number_of_shards', 1);
  const size = options.string('max_primary_shard_size');
  if (shards !== undefined && size === undefined) return shardsByNumber(shards);
  if (shards !== undefined || size === undefined) {
    throw options.error('needs either [number_of_shards] or [max_primary_shard_size]');
  }
  const shardBytesMax = parseBytes(size, 'max_primary_shard_size');
  if (shardBytesMax <= 0) throw options.error('[max_primary_shard_size] must be greater than 0');
  return shardsBySize(shardBytesMax);
}
