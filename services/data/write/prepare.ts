import { ShardStateServiceDefinition } from '#proto/internal/shard_state.js';
import type { Schema } from '#proto/internal/storage.js';
import { callLeader } from '#shared/cluster/leader-call.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { hasType, PleiadError } from '#shared/errors/error.js';
import { packDocuments, type RawDocument } from '../log/documents.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { Analysis } from '../workers/jobs/analyze.js';

const LEADER_WAIT_MS = 10_000;
const MAPPING_ROUNDS_MAX = 8;

export interface Prepared extends Analysis {
  readonly documents: Buffer;
  readonly schema: Schema;
}

/** Analyses documents. If they bring new fields, it has those committed, and analyses them again as they were mapped. */
export async function prepare(shard: ShardContext, raw: readonly RawDocument[]): Promise<Prepared> {
  const documents = packDocuments(raw);
  for (let round = 1; round <= MAPPING_ROUNDS_MAX; round++) {
    const schema = shard.schema();
    const analysis = await shard.workers.run('analyze', documents, { schema });
    if (analysis.newFields === undefined) return { ...analysis, documents, schema };
    if (shard.schema() === schema) await extendMapping(shard, schema, analysis.newFields);
  }
  throw shardNotAvailable('the mapping keeps changing');
}

async function extendMapping(shard: ShardContext, schema: Schema, mapping: string): Promise<void> {
  const { view, transport, runtime, id } = shard;
  try {
    const { version } = await callLeader(view, runtime.clock, LEADER_WAIT_MS, ({ transportAddress }) => {
      const leader = transport.connect(ShardStateServiceDefinition, transportAddress);
      return leader.extendMapping({ index: id.index, indexUuid: id.indexUuid, mapping }, { timeoutMs: LEADER_WAIT_MS });
    });
    await view.catchUp(version);
  } catch (error) {
    if (hasType(error, 'master_not_discovered_exception'))
      throw shardNotAvailable(`new fields cannot be mapped: ${error.message}`);
    // Another shard's fields may have filled the mapping first. Then only the documents that no longer fit should fail.
    const mayBeRace = error instanceof PleiadError && error.status === 400;
    if (!mayBeRace || !(await view.until(() => shard.schema() !== schema, LEADER_WAIT_MS / 10))) throw error;
  }
}
