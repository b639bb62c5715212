// Which shard holds a document. This is a storage format: a document must be looked for where it was put.
import type { IndexState } from '#proto/internal/state.js';
import { layoutSettings, SHARDS_MAX } from '../settings/index-settings.js';
import { indexSettings } from './state.js';

export function shardFor(index: IndexState, id: string, routing: string | undefined): number {
  if (index.shards.length === 1) return 0;
  if (routing === undefined) return shardOfHash(index, murmur3(id));
  const partitionSize = partitionSizeOf(index);
  const offset = partitionSize === 1 ? 0 : floorMod(murmur3(id), partitionSize);
  return shardOfHash(index, murmur3(routing) + offset);
}

/** The shards that can hold documents with this routing: one, unless the index is partitioned. */
export function shardsForRouting(index: IndexState, routing: string): number[] {
  const hash = murmur3(routing);
  const shards = new Set<number>();
  for (let offset = partitionSizeOf(index) - 1; offset >= 0; offset--) shards.add(shardOfHash(index, hash + offset));
  return [...shards].sort((a, b) => a - b);
}

/** The largest hash space that halves down to `shards` and is within the limit, leaving room for at least one split. */
export function defaultRoutingShards(shards: number): number {
  let routingShards = shards * 2;
  while (routingShards * 2 <= SHARDS_MAX) routingShards *= 2;
  return routingShards;
}

function partitionSizeOf(index: IndexState): number {
  return indexSettings(index).get(layoutSettings.routingPartitionSize);
}

function shardOfHash({ routingShards, shards }: IndexState, hash: number): number {
  return (floorMod(hash | 0, routingShards) / (routingShards / shards.length)) | 0;
}

function floorMod(value: number, modulus: number): number {
  const remainder = value % modulus;
  return remainder < 0 ? remainder + modulus : remainder;
}

/** MurmurHash3 (x86, 32 bits, seed 0) of the text in UTF-16LE, so each block is two code units. */
function murmur3(text: string): number {
  const { length } = text;
  let hash = 0;
  for (let i = 1; i < length; i += 2) {
    hash ^= scramble(text.charCodeAt(i - 1) | (text.charCodeAt(i) << 16));
    hash = (Math.imul(rotateLeft(hash, 13), 5) + 0xe6546b64) | 0;
  }
  if (length % 2 === 1) hash ^= scramble(text.charCodeAt(length - 1));
  hash ^= length * 2;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function scramble(block: number): number {
  return Math.imul(rotateLeft(Math.imul(block, 0xcc9e2d51), 15), 0x1b873593);
}

function rotateLeft(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}
