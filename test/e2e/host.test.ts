import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { systemDisk } from '#shared/runtime/disk.js';
import { seal } from '#shared/runtime/sealed-file.js';
import { startEmbedded } from '../../services/host/embedded.js';
import { start } from '../../services/host/index.js';
import { version } from '../../services/host/version.js';
import { eventually } from '../harness/eventually.js';
import { freePort } from '../harness/free-port.js';
import { HttpClient } from '../harness/http-client.js';
import { pleiadScript, startNodeProcess } from '../harness/node-process.js';
import { ONE_PROCESS_PER_ROLE, startCluster } from '../harness/process-cluster.js';

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pleiad-host-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs a script until it exits by itself. */
function run(args, env = {}) {
  const options = { env: { ...process.env, ...env }, timeout: 60_000, killSignal: 'SIGKILL' };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, args, options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

/** The one line with which the command refuses to start. */
async function refusal(settings, env?) {
  const all = { 'http.port': 0, 'transport.port': 0, 'path.data': temporaryFolder(), ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ['-E', `${name}=${value}`]);
  const result = await run([pleiadScript(), ...flags], env);
  expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^pleiad: .+\n$/) });
  return result.stderr;
}

async function identityOf(http) {
  const { cluster_uuid, nodes } = await http.ok('GET', '/_cluster/state/nodes');
  return { cluster_uuid, nodeIds: Object.keys(nodes) };
}

describe('the command', () => {
  let node;
  beforeAll(async () => {
    node = await startNodeProcess({ 'cluster.name': 'sky', 'node.name': 'maia', 'node.attr.zone': 'north' });
  });
  afterAll(() => node?.dispose());

  test('prints its help and its version', async () => {
    expect(await run([pleiadScript(), '--version'])).toMatchObject({ code: 0, stdout: `pleiad ${version}\n` });
    expect(await run([pleiadScript(), '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('-E') });
  });

  test('starts a whole cluster as its settings say', async () => {
    expect(await node.http.ok('GET', '/_cluster/health')).toMatchObject({ cluster_name: 'sky', status: 'green' });
    const { nodes } = await node.http.ok('GET', '/_nodes');
    expect(Object.values(nodes)).toMatchObject([
      { name: 'maia', attributes: { zone: 'north' }, transport_address: node.grpcAddress },
    ]);
  });

  test('reports what each of its parts measures', async () => {
    await node.http.ok('PUT', '/measured/_doc/1', { name: 'Sterope' });
    const [stats] = Object.values((await node.http.ok('GET', '/_nodes/stats')).nodes);
    const { coordinating_in_bytes, primary_in_bytes } = stats.indexing_pressure.memory.total;
    const figures = [
      coordinating_in_bytes,
      primary_in_bytes,
      stats.discovery.published_cluster_states.full_states,
      stats.thread_pool.write.completed,
      stats.http.current_open,
      stats.fs.total.total_in_bytes,
    ];
    for (const figure of figures) expect(figure).toBeGreaterThan(0);
  });

  test('refuses a data folder that another node has', async () => {
    expect(await refusal({ 'path.data': node.dataPath })).toContain(`[${node.dataPath}] is in use by another node`);
  });

  test.each(['http.port', 'transport.port'])('refuses a %s that is in use', async (setting) => {
    const port = node.settings[setting];
    expect(await refusal({ [setting]: port })).toMatch(new RegExp(`:${port}.* in use.*${setting}`));
  });

  test('refuses an unknown setting', async () => {
    expect(await refusal({ 'http.prot': 1 })).toContain('unknown setting [http.prot]');
  });

  test('refuses a file as its data folder', async () => {
    expect(await refusal({ 'path.data': pleiadScript() })).toContain('as path.data');
  });

  test('refuses data of a newer format, and leaves it alone', async () => {
    const folder = temporaryFolder();
    const newer = seal({ magic: 'PLND', version: 99 }, Buffer.from('id'));
    writeFileSync(join(folder, 'node.id'), newer);
    expect(await refusal({ 'path.data': folder })).toMatch(/format version 99.*upgrade Pleiad/);
    expect(readFileSync(join(folder, 'node.id'))).toEqual(newer);
  });

  test.runIf(process.platform === 'linux')('names the package to install if libatomic does not load', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'libatomic.so.1'), '');
    expect(await refusal({}, { LD_LIBRARY_PATH: folder })).toContain('install [libatomic1]');
  });

  test('answers a request under way at SIGTERM, and comes back as the same node', async () => {
    const identity = await identityOf(node.http);
    const headers = { 'content-type': 'application/json', expect: '100-continue' };
    const write = request(`${node.url}/stars/_doc/1`, { method: 'PUT', headers });
    await once(write, 'continue');
    const exitCode = node.stop();
    await eventually(() => expect(node.output).toContain('"msg":"stopping"'));
    const [reply] = await once(write.end('{"name":"Merope"}'), 'response');
    expect(reply.resume().statusCode).toBe(201);
    expect(await exitCode).toBe(0);

    await node.start();
    expect(await node.http.ok('GET', '/stars/_source/1')).toEqual({ name: 'Merope' });
    expect(await identityOf(node.http)).toEqual(identity);
  });
});

describe('start()', () => {
  test('serves a script, and lets it exit', async () => {
    const script = fileURLToPath(new URL('../packaging/use-library.js', import.meta.url));
    expect(await run([script])).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test('gives nodes that share nothing', async () => {
    const nodes = await Promise.all([start(), start()]);
    onTestFinished(() => Promise.all(nodes.map((node) => node.stop())));
    const [first, second] = nodes.map((node) => new HttpClient(node.url));
    await first.ok('PUT', '/stars/_doc/1', { name: 'Electra' });
    expect((await second.request('GET', '/stars/_doc/1')).body.error.type).toBe('index_not_found_exception');
  });

  test('frees the folder and the ports when it fails or stops', async () => {
    const port = await freePort();
    const settings = { 'path.data': temporaryFolder(), 'http.port': port };
    await expect(start({ settings: { ...settings, 'transport.port': port } })).rejects.toThrow('in use');
    for (let round = 0; round < 2; round++) {
      const node = await start({ settings });
      expect(node.url).toBe(`http://127.0.0.1:${port}`);
      await Promise.all([node.stop(), node.stop()]);
    }
  });

  test('writes through the disk that it is given', async () => {
    const opened = [];
    const open = (path) => (opened.push(path), systemDisk.open(path));
    const node = await startEmbedded({}, { ...systemDisk, open });
    onTestFinished(() => node.stop());
    await new HttpClient(node.url).ok('PUT', '/stars/_doc/1', { name: 'Taygeta' });
    expect(opened).toEqual(
      expect.arrayContaining([expect.stringMatching(/node\.id/), expect.stringMatching(/translog/)]),
    );
  });
});

describe('separate processes', () => {
  test('serve a write and a search with each role alone, and stop cleanly', async () => {
    const cluster = await startCluster({ nodes: ONE_PROCESS_PER_ROLE });
    onTestFinished(() => cluster.dispose());
    await cluster.http.ok('PUT', '/stars/_doc/1?refresh=true', { name: 'Celaeno' });
    expect(await cluster.http.ok('GET', '/stars/_count')).toMatchObject({ count: 1 });
    await expect(fetch(cluster.node('data').url)).rejects.toThrow('fetch failed');
    expect(await Promise.all(cluster.nodes.map((node) => node.stop()))).toEqual([0, 0, 0, 0, 0]);
  });

  test('join by a DNS name and by older settings', async () => {
    const first = await startNodeProcess({ 'node.name': 'first' });
    onTestFinished(() => first.dispose());
    const second = await startNodeProcess({
      'node.name': 'second',
      'node.master': false,
      'discovery.zen.ping.unicast.hosts': `localhost:${first.settings['transport.port']}`,
    });
    onTestFinished(() => second.dispose());
    const health = await eventually(() => second.http.ok('GET', '/_cluster/health?wait_for_nodes=2'));
    expect(health).toMatchObject({ number_of_data_nodes: 2 });
  });
});
