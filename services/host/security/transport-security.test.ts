import pino from 'pino';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { GrpcTransport } from '#shared/rpc/grpc/grpc-transport.js';
import { Authority } from '../../../test/harness/certificates.js';
import { settingsFromTree } from '../settings/given-settings.js';
import { resolveSettings } from '../settings/resolve-settings.js';
import { checkExposure } from './exposure.js';
import { transportSecurityOf } from './transport-security.js';

const bytes = { encode: (message) => ({ finish: () => message }), decode: (message) => message };
const serviceNamed = (fullName) => ({
  fullName,
  methods: { run: { name: 'Run', requestType: bytes, responseType: bytes } },
});
const Work = serviceNamed('pleiad.internal.WorkService');
const CrossCluster = serviceNamed('pleiad.internal.CrossClusterService');

const SECRET = { 'security.cluster_secret': 'the secret of this cluster' };
const OTHER_SECRET = { 'security.cluster_secret': 'the secret of another one' };
const REMOTE_SECRET = { 'security.remote_secret': 'the secret of them both' };
const PASSWORD = { 'security.password': 'a password' };
const CLUSTERED = { 'discovery.seed_hosts': '127.0.0.1' };

const transports = [];
afterEach(() => transports.splice(0).forEach((transport) => transport.close()));

const settingsOf = (given) => resolveSettings(settingsFromTree(given));

async function node(given, adapt = (security) => security) {
  const [host, warnings, callers] = ['127.0.0.1', [], []];
  const log = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) });
  const security = adapt(await transportSecurityOf(await settingsOf(given)));
  const transport = await GrpcTransport.listen({ bind: { host, port: 0 }, publishHost: host, log, security });
  transports.push(transport);
  const run = async (request, { caller }) => (callers.push(caller), request);
  for (const service of [Work, CrossCluster]) transport.serve(service, { run });
  const call = async ({ address }, service = Work, options = {}) =>
    String(await transport.connect(service, address).run(Buffer.from('hello'), options));
  return { address: transport.address, warnings, callers, call };
}

describe('a cluster secret', () => {
  test('lets in those who have it, and the others are told why not, once', async () => {
    const server = await node(SECRET);
    for (const stranger of [await node({}), await node(OTHER_SECRET)]) {
      for (const service of [Work, CrossCluster]) {
        await expect(stranger.call(server, service)).rejects.toThrow('[security.cluster_secret]');
      }
      expect(stranger.warnings).toEqual([expect.stringContaining(`cannot link to [${server.address}]`)]);
    }
    expect(server.callers).toEqual([]);
    const member = await node(SECRET);
    expect([await member.call(server), await member.call(server, CrossCluster)]).toEqual(['hello', 'hello']);
  });

  test('is not needed by a lone node with a password, which takes no links', async () => {
    const server = await node(PASSWORD);
    for (const given of [{}, PASSWORD]) await expect((await node(given)).call(server)).rejects.toThrow('takes links');
    expect(await server.call(server)).toBe('hello');
  });

  test('is needed by a node with a password and peers', async () => {
    await expect(node({ ...PASSWORD, ...CLUSTERED })).rejects.toThrow('needs [security.cluster_secret] or');
  });
});

describe('a remote secret', () => {
  test('allows cross-cluster calls alone, in nobody’s name', async () => {
    const server = await node({ ...SECRET, ...REMOTE_SECRET });
    const remote = await node({ ...OTHER_SECRET, ...REMOTE_SECRET });
    await remote.call(server, CrossCluster, { caller: { opaqueId: 'mine', authorization: 'Basic eDp5' } });
    expect(server.callers).toEqual([{ opaqueId: 'mine' }]);
    await expect(remote.call(server)).rejects.toThrow('takes links');
  });

  test('what a remote seed is shown does not make it a node', async () => {
    const server = await node(SECRET);
    const seed = await node(SECRET, ({ trust }) => ({ trust: { tokenFor: () => trust.tokenFor('remote') } }));
    await expect(seed.call(server)).rejects.toMatchObject({ status: 403 });
    expect(server.callers).toEqual([]);
  });
});

describe('TLS', () => {
  let ours, theirs;
  beforeAll(async () => ([ours, theirs] = await Promise.all([Authority.create(), Authority.create()])));
  afterAll(() => Promise.all([ours.dispose(), theirs.dispose()]));

  const tls = (issued, more = {}) => ({
    'security.transport.ssl': { ...issued, certificate_authorities: ours.certificate, ...more },
  });

  test('that is mutual lets in only certificates of its authority', async () => {
    const server = await node(tls(await ours.issue(), { mutual: true }));
    const stranger = await node(tls(await theirs.issue()));
    await expect(stranger.call(server)).rejects.toThrow('only with a certificate');
    await expect((await node({})).call(server)).rejects.toMatchObject({ type: 'node_disconnected_exception' });
    expect(server.callers).toEqual([]);
    const member = await node(tls(await ours.issue(undefined, 'open sesame'), { key_passphrase: 'open sesame' }));
    expect(await member.call(server)).toBe('hello');
  });

  test('does not stand in for a secret that is set too', async () => {
    const mutual = tls(await ours.issue(), { mutual: true });
    const server = await node({ ...mutual, ...SECRET });
    await expect((await node(mutual)).call(server)).rejects.toThrow('[security.cluster_secret]');
    expect(await (await node({ ...mutual, ...SECRET })).call(server)).toBe('hello');
  });

  test('checks the server’s authority, and its name unless told not to', async () => {
    const issued = await ours.issue();
    const [strict, lax] = [await node(tls(issued)), await node(tls(issued, { verification_mode: 'certificate' }))];
    const foreign = await node(tls(await theirs.issue()));
    const misnamed = await node(tls(await ours.issue('DNS:pleiad')));
    for (const caller of [strict, lax]) await expect(caller.call(foreign)).rejects.toThrow('certificate');
    await expect(strict.call(misnamed)).rejects.toThrow('does not match');
    expect(strict.warnings).toHaveLength(2);
    expect(await lax.call(misnamed)).toBe('hello');
  });

  test('files that cannot work are refused at the start', async () => {
    const [one, other] = [await ours.issue(), await ours.issue(undefined, 'open sesame')];
    const cases = [
      [{ key: undefined }, 'needs [security.transport.ssl.key]'],
      [{ key: 'no such file' }, 'that [security.transport.ssl.key] names: ENOENT'],
      [{ key: other.key, key_passphrase: 'open sesame' }, 'is not the PEM key of'],
      [other, '[security.transport.ssl.key_passphrase] is wrong'],
      [{ certificate_authorities: one.key }, 'holds no certificate'],
      [{ certificate: 'package.json' }, 'is not PEM'],
      [{ mutual: true, certificate_authorities: undefined }, 'needs [security.transport.ssl.certificate_authorities]'],
    ];
    for (const [change, reason] of cases) await expect(node(tls(one, change))).rejects.toThrow(reason);
  });
});

describe('off loopback', () => {
  const DATA = { ...CLUSTERED, 'node.roles': 'data' };

  test.each([
    ['http', {}, 'set [security.password];'],
    ['http', SECRET, 'set [security.password];'],
    ['transport', {}, 'set [security.password];'],
    ['transport', { ...CLUSTERED, ...SECRET }, 'set [security.password];'],
    ['transport', CLUSTERED, 'set [security.password], and [security.cluster_secret] or'],
    ['transport', DATA, 'set [security.cluster_secret] or'],
  ])('%s with %j is refused', async (protocol, given, advice) => {
    const settings = await settingsOf(given);
    for (const host of ['0.0.0.0', '::', '192.0.2.1', '128.0.0.1', '::ffff:192.0.2.1']) {
      expect(() => checkExposure(settings, protocol, host)).toThrow(advice);
    }
    for (const host of ['127.0.0.1', '127.8.9.1', '::1', '::ffff:127.0.0.1']) checkExposure(settings, protocol, host);
  });

  test.each([
    ['http', PASSWORD],
    ['transport', PASSWORD],
    ['transport', { ...DATA, ...SECRET }],
    ['transport', { ...CLUSTERED, ...PASSWORD, 'security.transport.ssl.mutual': true }],
    ['http', { 'security.allow_unauthenticated': true }],
    ['transport', { ...CLUSTERED, 'security.allow_unauthenticated': true }],
  ])('%s with %j is allowed', async (protocol, given) => {
    const settings = await settingsOf(given);
    expect(() => checkExposure(settings, protocol, '0.0.0.0')).not.toThrow();
  });
});
