import { describe, expect, it } from 'vitest';
import { IndexState } from '#proto/internal/state.js';
import { defaultRoutingShards, shardFor, shardsForRouting } from './routing.js';

function layout(shards, routingShards, partitionSize = 1) {
  const settings = JSON.stringify({ 'index.routing_partition_size': String(partitionSize) });
  return IndexState.create({ settings, routingShards, shards: new Array(shards).fill({}) });
}

/** The values that Elasticsearch's hash is known to give. */
const HASHES = { hell: 0x5a0cb7c3 | 0, hello: 0xd7c31989 | 0, 'hello w': 0x22ab2984 | 0, 'hello wo': 0xdf0ca123 | 0 };
const floorMod = (value, modulus) => ((value % modulus) + modulus) % modulus;

describe('routing', () => {
  it.each(Object.entries(HASHES))('hashes [%s] as Elasticsearch does', (key, hash) => {
    // Moduli whose product exceeds 2^32 pin every bit of the hash.
    for (const shards of [1024, 1023, 1021, 1019]) {
      expect(shardFor(layout(shards, shards), key, undefined)).toBe(floorMod(hash, shards));
    }
    expect(shardFor(layout(5, 640), 'ignored', key)).toBe(Math.floor(floorMod(hash, 640) / 128));
  });

  it('leaves room to split an index', () => {
    expect([1, 3, 5, 8, 600, 1024].map(defaultRoutingShards)).toEqual([1024, 768, 640, 1024, 1200, 2048]);
  });

  it('spreads one routing over its partition by id, and searches all of that partition', () => {
    const index = layout(7, 7, 3);
    expect(shardFor(index, 'hello', 'hell')).toBe(floorMod(HASHES.hell + floorMod(HASHES.hello, 3), 7));
    const used = new Set(Array.from({ length: 50 }, (_, id) => shardFor(index, String(id), 'tenant')));
    expect(used.size).toBe(3);
    expect(shardsForRouting(index, 'tenant')).toEqual([...used].sort());
  });
});
