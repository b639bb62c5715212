// Turns the sources into JavaScript in dist/. Checking their types is `make lint`'s job.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Where a process or a thread begins. These and their chunks are all the code that the package holds. */
const ENTRIES = [
  'services/host/main.ts',
  'services/host/index.ts',
  'shared/client/index.ts',
  'services/data/workers/thread.ts',
  'services/ingest/workers/thread.ts',
];
const CONSOLE = 'services/gateway/console';
const CHUNKS = 'dist/chunks';
/** A node that started before this build may still load an older chunk. */
const OLD_CHUNK_LIFE_MS = 3_600_000;

const common = { outdir: 'dist', outbase: '.', format: 'esm', platform: 'node', target: 'node20', logLevel: 'warning' };

const isSource = (path) => path.endsWith('.ts') && !/\.(test|d)\.ts$/.test(path) && !path.includes('assembly');
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

/** File by file, for the benchmark, the soak and the other tools under test/. */
function transpileAll() {
  const sources = ['generated', 'services', 'shared', 'test'].flatMap(filesIn).filter(isSource);
  return build({
    ...common,
    entryPoints: sources.filter((path) => !ENTRIES.includes(path) && !path.startsWith(CONSOLE)),
  });
}

/** Node takes about a millisecond to load a module, and a node has hundreds. A dynamic import stays a chunk apart. */
async function bundleEntries() {
  const options = { bundle: true, splitting: true, packages: 'external', chunkNames: 'chunks/[name]-[hash]' };
  // A bundle's constants become variables, which V8 would load anew in every loop. `minifySyntax` writes their values in.
  const { metafile } = await build({ ...common, ...options, minifySyntax: true, entryPoints: ENTRIES, metafile: true });
  for (const path of filesIn(CHUNKS)) {
    if (!(path in metafile.outputs) && statSync(path).mtimeMs < Date.now() - OLD_CHUNK_LIFE_MS) rmSync(path);
  }
}

/** For the browser: one script and one style sheet, which the gateway puts inside the page. */
function bundleConsole() {
  const entryPoints = [`${CONSOLE}/main.ts`, `${CONSOLE}/main.css`];
  return build({ entryPoints, outdir: 'dist/console', format: 'esm', bundle: true, minify: true, logLevel: 'warning' });
}

await transpileAll();
await bundleEntries();
await bundleConsole();
