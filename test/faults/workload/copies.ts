// Where an index's copies are, and what each holds, as the REST API tells it.
import assert from 'node:assert/strict';
import { eventually } from '../../harness/eventually.js';
import type { HttpClient } from '../../harness/http-client.js';
import type { Source } from './ledger.js';

const SETTLE_TIMEOUT_MS = 60_000;

export interface Copy {
  readonly shard: string;
  readonly prirep: 'p' | 'r';
  readonly state: string;
  readonly node: string;
}

export interface Hit {
  readonly _id: string;
  readonly _version: number;
  readonly _source: Source;
}

interface SearchReply {
  readonly _shards: { readonly failed: number };
  readonly hits: { readonly hits: Hit[] };
}

/** By shard, primary first. */
export function copiesOf(http: HttpClient, index: string): Promise<Copy[]> {
  return http.ok('GET', `/_cat/shards/${index}?format=json&h=shard,prirep,state,node&s=shard,prirep,node`);
}

export async function leaderOf(http: HttpClient): Promise<string> {
  return (await http.ok<{ node: string }[]>('GET', '/_cat/master?format=json'))[0].node;
}

/** Resolves once all of the index's copies have started, and none is moving. */
export async function awaitSettled(http: HttpClient, index: string): Promise<void> {
  const conditions = 'wait_for_status=green&wait_for_no_relocating_shards=true&wait_for_no_initializing_shards=true';
  await eventually(() => http.ok('GET', `/_cluster/health/${index}?${conditions}&timeout=5s`), SETTLE_TIMEOUT_MS);
}

/** The whole index several times over: from its primaries, then from the first replica of each shard, and so on. */
export function readCopies(http: HttpClient, index: string): Promise<Hit[][]> {
  // A rebalance may take a copy away between the listing and the reading.
  return eventually(async () => {
    await awaitSettled(http, index);
    await http.ok('POST', `/${index}/_refresh`);
    const copies = await copiesOf(http, index);
    const wholes: Hit[][] = [];
    for (const [place, copy] of copies.entries()) {
      const rank = place - copies.findIndex(({ shard }) => shard === copy.shard);
      wholes[rank] = (wholes[rank] ?? []).concat(await readCopy(http, index, copy));
    }
    return wholes;
  });
}

async function readCopy(http: HttpClient, index: string, { shard, node }: Copy): Promise<Hit[]> {
  const preference = encodeURIComponent(`_shards:${shard}|_only_nodes:${node}`);
  const search = { size: 1_000_000, sort: '_doc', version: true, seq_no_primary_term: true };
  const path = `/${index}/_search?preference=${preference}&filter_path=-hits.hits.sort`;
  const { _shards, hits } = await http.ok<SearchReply>('POST', path, search);
  assert.equal(_shards.failed, 0);
  return hits.hits.sort((a, b) => a._id.localeCompare(b._id));
}
