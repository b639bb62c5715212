// What tests do to a node's data folder.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { HttpClient } from '../../harness/http-client.js';
import type { NodeProcess } from '../../harness/node-process.js';

/** A running node may remove files while they are counted. */
export function bytesIn(path: string): number {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 0;
    throw error;
  }
}

export function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

/** The folder of the index's first shard. */
export async function shardFolder(http: HttpClient, node: NodeProcess, index: string): Promise<string> {
  const [{ uuid }] = await http.ok<{ uuid: string }[]>('GET', `/_cat/indices/${index}?format=json&h=uuid`);
  return join(node.dataPath, 'shards', `${uuid}.0`);
}

export async function flipBit(path: string, offset: number): Promise<void> {
  const file = await open(path, 'r+');
  const { buffer } = await file.read(Buffer.alloc(1), 0, 1, offset);
  await file.write(Buffer.of(buffer[0] ^ 1), 0, 1, offset);
  await file.close();
}

/** Flips a bit wherever RocksDB's blob files hold `text`, which must be too random to compress. */
export async function damageSegmentAt(node: NodeProcess, text: string): Promise<void> {
  const places = filesIn(join(node.dataPath, 'segments'), /\.blob$/)
    .map((path) => ({ path, offset: readFileSync(path).indexOf(text) }))
    .filter(({ offset }) => offset >= 0);
  assert(places.length > 0, 'no blob file holds the text');
  for (const { path, offset } of places) await flipBit(path, offset);
}
