import { describe, expect, it } from 'vitest';
import { IndexState } from '#proto/internal/state.js';
import { defaultRoutingShards, shardFor, shardsForRouting } from './routing.js';

function layout(shards, routingShards, partitionSize = 1) {
  const settings = JSON.stringify({ 'index.routing_partition_size': String(partitionSize) });
  return IndexState.create({ settings, routingShards, shards: new Array(shards).fill({}) });
}

const KEYS = ['1', '2', 'a', 'ab', 'abc', 'user-42', 'hello world', 'é', '日本語', '😀', 'AVZ3x_k9Qm-0Lr5tYw2p', '0'];

// The expected shards, one word for each key, are what OpenSearch 3.5 answers in `_search_shards` and search hits.
describe('routing', () => {
  it.each([
    [5, 640, 1, '4 3 1 3 4 1 4 4 2 2 0 3'],
    [3, 768, 1, '2 1 0 2 0 0 1 1 2 0 2 1'],
    [8, 1024, 1, '0 0 2 1 5 2 5 3 0 4 3 5'],
    [5, 5, 1, '3 2 4 3 4 3 3 4 1 3 1 0'],
    [4, 12, 1, '3 1 0 2 1 3 0 2 0 3 1 0'],
    [6, 6, 3, '015 345 234 012 345 345 012 123 123 345 015 012'],
    [4, 1024, 100, '0 0 1 01 23 1 23 12 0 2 1 23'],
  ])('over %i shards, %i routing shards and partitions of %i', (shards, routingShards, partitionSize, expected) => {
    const index = layout(shards, routingShards, partitionSize);
    expect(KEYS.map((key) => shardsForRouting(index, key).join('')).join(' ')).toBe(expected);
    if (partitionSize === 1) expect(KEYS.map((id) => shardFor(index, id, undefined)).join(' ')).toBe(expected);
  });

  it('spreads one routing over its partition by id', () => {
    expect(KEYS.map((id) => shardFor(layout(6, 6, 3), id, 'tenant')).join(' ')).toBe('1 5 1 5 5 5 5 0 0 5 1 5');
  });

  it('leaves room to split an index', () => {
    expect([1, 3, 5, 8, 600, 1024].map(defaultRoutingShards)).toEqual([1024, 768, 640, 1024, 1200, 2048]);
  });
});
