// Runs the upstream REST cases against a scratch server: `node run.js RUNNER single|cluster [RUNNER'S ARGUMENTS]`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HttpClient } from '../harness/http-client.js';
import { startNodeProcess, type NodeSettings } from '../harness/node-process.js';
import { ONE_PROCESS_PER_ROLE, startCluster } from '../harness/process-cluster.js';

interface Server {
  readonly http: HttpClient;
  dispose(): Promise<void>;
}

const LAYOUTS = new Map<string, (settings: NodeSettings) => Promise<Server>>([
  ['single', startNodeProcess],
  ['cluster', (settings) => startCluster({ nodes: ONE_PROCESS_PER_ROLE, settings })],
]);

const [runner, layout, ...runnerArgs] = process.argv.slice(2);
const startServer = LAYOUTS.get(layout);
if (!startServer) throw new Error("usage: run.js RUNNER single|cluster [RUNNER'S ARGUMENTS]");

const repositoryPath = await mkdtemp(join(tmpdir(), 'pleiad-repo-'));
const server = await startServer({ 'node.attr.testattr': 'test', 'path.repo': repositoryPath });
try {
  const [exitCode] = await once(spawn(runner, [server.http.url, ...runnerArgs], { stdio: 'inherit' }), 'exit');
  process.exitCode = exitCode === 0 ? 0 : 1;
} finally {
  await server.dispose();
  await rm(repositoryPath, { recursive: true, force: true });
}
