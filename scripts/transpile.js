// Strips the types from every source file into dist/. Checking them is `make lint`'s job.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const isSource = (path) => path.endsWith('.ts') && !/\.(test|d)\.ts$/.test(path) && !path.includes('assembly');
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

await build({
  entryPoints: ['generated', 'services', 'shared', 'test'].flatMap(filesIn).filter(isSource),
  outdir: 'dist',
  outbase: '.',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
});
