import type { ShardStats } from '#proto/v1/shards.js';
import { hasType } from '#shared/errors/error.js';
import type { LocalShard } from '../shard/local-shard.js';

/** The figures of a shard copy that only its workers know. */
export async function fieldSizes(shard: LocalShard): Promise<Pick<ShardStats, 'fielddataBytes' | 'completionBytes'>> {
  const files = shard.copy.engine?.segments.current.fileIds ?? [];
  return { fielddataBytes: shard.context.workers.fielddataOf(files), completionBytes: await completionBytes(shard) };
}

async function completionBytes({ context, copy }: LocalShard): Promise<Map<string, number>> {
  const segments = copy.engine?.segments;
  const schema = segments && context.schema();
  // Most mappings have no such field, and their statistics need no worker.
  if (segments === undefined || !schema?.mapping.includes('"completion"')) return new Map();
  try {
    return await segments.run('completionSizes', undefined, segments.acquire(), { schema });
  } catch (error) {
    if (hasType(error, 'shard_not_available_exception')) return new Map();
    throw error;
  }
}
