// `make overload`: eight clients send bulks as fast as they can to a node that is held to 1 GB. Linux only.
// `ARGS="--seconds 60 --bulk 1mb --bulk 50mb --gzip --memory 512mb"` changes the run.
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { parseBytes } from '#shared/settings/units.js';
import { type NodeProcess, startNodeProcess } from '../harness/node-process.js';
import { countSearchable, flood } from './flood.js';

const CLIENTS = 8;
const INDEX = 'flood';

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '20' },
    bulk: { type: 'string', multiple: true, default: ['10mb'] },
    gzip: { type: 'boolean', default: false },
    memory: { type: 'string', default: '1gb' },
  },
});
const limitBytes = parseBytes(options.memory, '--memory');

async function peakResidentBytes({ pid }: NodeProcess): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, 'utf8');
  return Number(/^VmHWM:\s+(\d+) kB/m.exec(status)?.[1]) * 1024;
}

/** Prints a line of figures, and returns what went wrong. */
async function run(node: NodeProcess, bulk: string): Promise<string[]> {
  await node.http.ok('PUT', `/${INDEX}`, { settings: { number_of_replicas: 0 } });
  let endMs: number | undefined;
  const { accepted, refused, documents, faults } = await flood(node.http, {
    index: INDEX,
    clients: CLIENTS,
    bulkBytes: parseBytes(bulk, '--bulk'),
    isGzipped: options.gzip,
    goesOn: () => Date.now() < (endMs ??= Date.now() + Number(options.seconds) * 1000),
  });
  if (faults.length > 0) return [...faults, node.output];

  const searchable = await countSearchable(node.http, INDEX);
  const peakBytes = await peakResidentBytes(node);
  const replies = `${accepted} × 200, ${refused} × 429`;
  const kept = `${documents} documents acknowledged, ${searchable} searchable`;
  console.log(`${bulk.padStart(6)} bulks: ${replies}; ${kept}; peak resident ${Math.round(peakBytes / 2 ** 20)} MB`);
  if (documents === 0) faults.push('no document was accepted');
  if (searchable !== documents) faults.push('what is searchable is not what was acknowledged');
  if (peakBytes > limitBytes) faults.push(`the node took more than ${options.memory}`);
  return faults;
}

console.log(`The node has node.memory.size=${options.memory}, and fails if its resident size ever passes that.`);
for (const bulk of options.bulk) {
  const node = await startNodeProcess({ 'node.memory.size': options.memory });
  const faults = await run(node, bulk).finally(() => node.dispose());
  for (const fault of faults) console.error(`${bulk} bulks: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
