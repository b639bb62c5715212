import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BenchFailure } from '../failure.js';
import { CACHE_FOLDER } from './corpus.js';

/** Finds a path of a Debian package: where it is installed, or else unpacked into the cache, which needs no root. */
export function debianPath(packageName: string, path: string): string {
  if (existsSync(path)) return path;
  const root = join(CACHE_FOLDER, packageName);
  try {
    if (!existsSync(root)) unpack(packageName, root);
  } catch {
    throw missing(packageName, path);
  }
  if (!existsSync(join(root, path))) throw missing(packageName, path);
  return join(root, path);
}

function missing(packageName: string, path: string): BenchFailure {
  return new BenchFailure(`The text corpus needs ${path}: run "apt-get update && apt-get install ${packageName}".`);
}

function unpack(packageName: string, root: string): void {
  mkdirSync(CACHE_FOLDER, { recursive: true });
  const scratch = mkdtempSync(`${root}-`);
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { cwd: scratch, encoding: 'utf8', stdio: 'pipe' });
  try {
    // linux-doc is an empty package that depends on one named for the kernel's version.
    const versioned = run('apt-cache', 'depends', packageName).match(new RegExp(`${packageName}-[\\d.]+$`, 'gm'));
    run('apt-get', 'download', packageName, ...(versioned ?? []));
    for (const archive of readdirSync(scratch)) run('dpkg-deb', '-x', archive, 'root');
    renameSync(join(scratch, 'root'), root);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
