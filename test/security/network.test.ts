import { readFile, writeFile } from 'node:fs/promises';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '#shared/client/index.js';
import { Authority } from '../harness/certificates.js';
import { eventually } from '../harness/eventually.js';
import { freePort } from '../harness/free-port.js';
import { startNatsProcess } from '../harness/nats-process.js';
import { NodeProcess, startNodeProcess } from '../harness/node-process.js';

/** Unlike `fetch`, it sends any header and trusts a given authority. */
function ask(url, { body = undefined, headers = {}, ...options } = {}) {
  const request = url.startsWith('https') ? secureRequest : plainRequest;
  return new Promise((resolve, reject) => {
    const all = { 'content-type': 'application/json', ...headers };
    request(url, { ...options, headers: all, agent: false }, async (reply) => {
      resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) });
    })
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

describe('web pages', () => {
  const APP = 'https://app.example';
  let plain, open;
  beforeAll(async () => {
    const settings = {
      'http.allowed_hosts': '*.Proxy.example',
      'http.cors.enabled': true,
      'http.cors.allow-origin': '/https://app\\.example(:\\d{1,5})?/',
      'http.cors.allow-methods': 'GET, put',
    };
    [plain, open] = await Promise.all([startNodeProcess(), startNodeProcess(settings)]);
  });
  afterAll(() => Promise.all([plain.dispose(), open.dispose()]));

  test.each([
    { origin: 'https://foreign.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1', 'sec-fetch-site': 'same-site' },
    { origin: 'https://app.example.foreign.example' },
    { origin: 'https://foreign.example', 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' },
    { host: 'rebound.example:9200' },
    { host: 'rebound.example', origin: 'http://rebound.example' },
    { host: 'localhost.rebound.example' },
    { host: '127.0.0.1.rebound.example' },
  ])('a request with %j does nothing', async (headers) => {
    for (const { url } of [plain, open]) {
      const reply = await ask(`${url}/made`, { method: 'PUT', headers });
      expect([reply.status, reply.headers['access-control-allow-origin']]).toEqual([403, undefined]);
      expect((await ask(`${url}/made`)).status).toBe(404);
    }
  });

  test.each([
    { host: 'LocalHost:9200' },
    { host: 'search.localhost.' },
    { host: '[::1]:9200' },
    { host: 'localhost:9200', origin: 'http://localhost:9200' },
    { origin: 'https://behind-a-proxy.example', 'sec-fetch-site': 'same-origin' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
  ])('a request with %j is served', async (headers) => {
    expect((await ask(plain.url, { headers })).status).toBe(200);
  });

  test('settings let in a host, and an origin with some methods', async () => {
    const statuses = (options) => Promise.all([plain, open].map(async ({ url }) => (await ask(url, options)).status));
    expect(await statuses({ headers: { host: 'search.proxy.example:80' } })).toEqual([403, 200]);
    expect(await statuses({ headers: { origin: `${APP}:8443` } })).toEqual([403, 200]);
    expect(await statuses({ method: 'POST', headers: { origin: APP } })).toEqual([403, 403]);

    const preflight = (method) =>
      ask(`${open.url}/a/_doc/1`, {
        method: 'OPTIONS',
        headers: { origin: APP, 'access-control-request-method': method },
      });
    expect((await preflight('DELETE')).status).toBe(403);
    expect(await preflight('PUT')).toMatchObject({
      status: 200,
      headers: { 'access-control-allow-origin': APP, 'access-control-allow-methods': 'GET,PUT' },
    });
    const failure = await ask(`${open.url}/absent`, { headers: { origin: APP } });
    expect(failure).toMatchObject({ status: 404, headers: { 'access-control-allow-origin': APP, vary: 'Origin' } });
    expect(failure.headers).not.toHaveProperty('access-control-allow-credentials');
  });
});

test.each(['http.host', 'transport.host'])('without credentials, a node does not open [%s] to all', async (name) => {
  await expect(startNodeProcess({ [name]: '0.0.0.0' })).rejects.toThrow('[security.allow_unauthenticated]');
});

describe('two secured clusters', () => {
  // Every secret has this in it, so that one search finds a leak of any.
  const MARK = 'hush';
  const PASSWORD = `${MARK}-password`;
  const authorization = `Basic ${btoa(`elastic:${PASSWORD}`)}`;
  let authority, ca, nats, front, back, west;

  const urlOf = (node) => node.url.replace('http:', 'https:');
  const call = (node, method, path, body) => ask(urlOf(node) + path, { method, body, ca, headers: { authorization } });
  async function ok(node, method, path, body) {
    const reply = await call(node, method, path, body);
    expect(reply.status, reply.text).toBeLessThan(300);
    return JSON.parse(reply.text);
  }

  beforeAll(async () => {
    authority = await Authority.create();
    ca = await readFile(authority.certificate);
    nats = await startNatsProcess(['--user', 'pleiad', '--pass', `${MARK}-nats`]);
    const { certificate, key } = await authority.issue(undefined, `${MARK}-passphrase`);
    const secretFile = `${key}.secret`;
    await writeFile(secretFile, `${MARK}-of-the-east-cluster\r\n`);
    const tls = (prefix) => ({
      [`${prefix}.certificate`]: certificate,
      [`${prefix}.key`]: key,
      [`${prefix}.key_passphrase`]: `${MARK}-passphrase`,
    });
    const common = {
      ...tls('security.http.ssl'),
      ...tls('security.transport.ssl'),
      'security.transport.ssl.certificate_authorities': authority.certificate,
      'security.password': PASSWORD,
      'security.remote_secret': `${MARK}-of-both-the-clusters`,
      'logger.level': 'trace',
    };
    const east = {
      ...common,
      'security.transport.ssl.mutual': true,
      'nats.servers': `nats://pleiad:${MARK}-nats@${nats.address}`,
      'cluster.initial_master_nodes': 'back',
    };
    west = await NodeProcess.create(common);
    back = await NodeProcess.create({
      ...east,
      'node.name': 'back',
      'node.roles': 'master,data',
      'security.cluster_secret_file': secretFile,
    });
    front = await NodeProcess.create({
      ...east,
      'node.roles': 'gateway,coordinator',
      'security.cluster_secret': `${MARK}-of-the-east-cluster`,
      'cluster.remote.west.seeds': west.grpcAddress,
      'reindex.remote.allowlist': '127.0.0.1:*',
    });
    await Promise.all([front, back, west].map((node) => node.start()));
    await eventually(() => ok(front, 'GET', '/_cluster/health?wait_for_nodes=2&timeout=5s'), 60_000);
    await Promise.all([front, west].map((node) => ok(node, 'PUT', '/stars/_doc/1?refresh', { name: 'Maia' })));
  }, 180_000);

  afterAll(async () => {
    await Promise.all([...[front, back, west].map((node) => node?.dispose()), nats?.kill(), authority.dispose()]);
  });

  test('REST speaks TLS and nothing else', async () => {
    expect(front.output).toContain(`"url":"${urlOf(front)}"`);
    await expect(ask(front.url)).rejects.toThrow();
    await expect(ask(urlOf(front))).rejects.toThrow('certificate');
    expect((await ask(`${urlOf(front)}/stars/_doc/1`, { ca })).status).toBe(401);
  });

  test('a gRPC client needs TLS and a password, but no certificate', async () => {
    const health = (options) => {
      const client = connect(front.grpcAddress, options);
      onTestFinished(() => client.close());
      return client.cluster.health({});
    };
    await expect(health({ authorization, tls: { ca } })).resolves.toBeDefined();
    await expect(health({ tls: { ca } })).rejects.toThrow('UNAUTHENTICATED');
    await expect(health({ authorization, tls: {} })).rejects.toThrow('certificate');
    await expect(health({ authorization })).rejects.toThrow('UNAVAILABLE');
  });

  test('each searches the other, through a seed of any role', async () => {
    await ok(west, 'PUT', '/_cluster/settings', { persistent: { 'cluster.remote.east.seeds': back.grpcAddress } });
    for (const [node, remote] of [
      [front, 'west:stars'],
      [west, 'east:stars'],
    ]) {
      const { hits } = await ok(node, 'GET', `/stars,${remote}/_search`);
      expect(hits.hits.map((hit) => hit._index)).toEqual(['stars', remote]);
      expect((await ok(node, 'GET', `/${remote}/_field_caps?fields=name`)).indices).toEqual([remote]);
    }
  });

  test('no secret reaches a reply or a log', async () => {
    const host = `http://127.0.0.1:${await freePort()}`;
    const replies = [];
    for (const remote of [
      { host, username: 'me', password: `${MARK}-remote` },
      { host, headers: { authorization: `ApiKey ${MARK}` } },
      { host, headers: { authorization: `ApiKey ${MARK}\n${MARK}` } },
      { host: host.replace('//', `//me:${MARK}@`) },
    ]) {
      const job = { source: { index: 'stars', remote }, dest: { index: 'copy' } };
      const started = await call(front, 'POST', '/_reindex?wait_for_completion=false', job);
      replies.push(started);
      const { task } = JSON.parse(started.text);
      if (task) replies.push(await call(front, 'GET', `/_tasks/${task}?wait_for_completion`));
    }
    expect(replies[1].text).toContain('"description":"reindex from');
    replies.push(await call(front, 'PUT', '/_cluster/settings', { persistent: { 'security.password': MARK } }));
    const paths = [
      '/_nodes',
      '/_nodes/stats',
      '/_cluster/state',
      '/_cluster/settings?include_defaults',
      '/_remote/info',
    ];
    const shown = await Promise.all(paths.map((path) => ok(front, 'GET', path)));
    expect(JSON.stringify(shown[0])).toContain(nats.address);
    const everything = JSON.stringify([replies, shown, front.output, back.output, west.output]);
    expect(everything.match(new RegExp(`.{0,80}(${MARK}|${btoa(`elastic:${PASSWORD}`)})`, 'g'))).toBeNull();
  });
});
