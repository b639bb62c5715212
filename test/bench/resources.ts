// What a node takes of the machine.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { NodeProcess } from '../harness/node-process.js';

export function residentBytes({ pid }: NodeProcess): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) * 1024;
}

export function diskBytes({ dataPath }: NodeProcess): number {
  return readdirSync(dataPath, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(dataPath, name), { throwIfNoEntry: false }))
    .reduce((bytes, entry) => bytes + (entry?.isFile() ? entry.size : 0), 0);
}
