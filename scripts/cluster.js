// Runs a local cluster with each role in its own process, until Ctrl-C. Its data stays in data-cluster/.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startNatsProcess } from '../dist/test/harness/nats-process.js';
import { pleiadScript } from '../dist/test/harness/node-process.js';

const { HTTP_PORT = '9200', GRPC_PORT = '9300', CLUSTER_DATA = 'data-cluster' } = process.env;
const masters = ['master-1', 'master-2', 'master-3'];
const names = [...masters, 'data-1', 'data-2', 'ingest', 'coordinator', 'gateway'];

function spawnNode(name, natsAddress) {
  const [role] = name.split('-');
  const settings = {
    'node.name': name,
    'node.roles': role,
    'path.data': join(CLUSTER_DATA, name),
    'http.port': HTTP_PORT,
    'transport.port': role === 'coordinator' ? GRPC_PORT : 0,
    'nats.servers': natsAddress,
    'cluster.initial_master_nodes': masters.join(','),
  };
  const flags = Object.entries(settings).map(([setting, value]) => `-E${setting}=${value}`);
  return spawn(process.execPath, [pleiadScript(), ...flags], { stdio: ['ignore', 'inherit', 'inherit'] });
}

const nats = await startNatsProcess();
const nodes = new Map(names.map((name) => [name, spawnNode(name, nats.address)]));
const stopAll = () => nodes.forEach((node) => node.kill('SIGTERM'));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopAll);

console.log(`REST on http://127.0.0.1:${HTTP_PORT}, gRPC on 127.0.0.1:${GRPC_PORT}. Ctrl-C ends everything.`);
console.log(`Kill any of these to watch the rest cope:\n  ${'nats-server'.padEnd(12)} ${nats.pid}`);
nodes.forEach((node, name) => console.log(`  ${name.padEnd(12)} ${node.pid}`));

// A node that is killed is an experiment. One that fails by itself, as on a port in use, ends the run.
async function watch([name, node]) {
  const [exitCode] = await once(node, 'exit');
  if (!exitCode) return;
  console.error(`${name} failed, so the cluster stops.`);
  process.exitCode = 1;
  stopAll();
}

await Promise.all([...nodes].map(watch));
await nats.stop();
