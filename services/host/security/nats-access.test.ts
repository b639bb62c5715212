import pino from 'pino';
import { afterEach, expect, test } from 'vitest';
import { Authority } from '../../../test/harness/certificates.js';
import { eventually } from '../../../test/harness/eventually.js';
import { startNatsProcess } from '../../../test/harness/nats-process.js';
import { openBroadcast } from '../discovery/open-broadcast.js';
import { settingsFromTree } from '../settings/given-settings.js';
import { resolveSettings } from '../settings/resolve-settings.js';
import { Teardown } from '../teardown.js';

let teardown = new Teardown();
afterEach(async () => {
  await teardown.run();
  teardown = new Teardown();
});

async function server(...flags) {
  const nats = await startNatsProcess(flags);
  teardown.add(() => nats.kill());
  return nats.address;
}

async function member(servers, more = {}) {
  const [lines, heard] = [[], new Set()];
  const settings = await resolveSettings(settingsFromTree({ 'nats.servers': servers, ...more }));
  const broadcast = await openBroadcast(settings, pino({}, { write: (line) => lines.push(line) }), teardown);
  broadcast.subscribe('diffs', (message) => heard.add(Buffer.from(message).toString()));
  return { heard, log: () => lines.join(''), say: (text) => broadcast.publish('diffs', Buffer.from(text)) };
}

const reaches = (from, to, text) =>
  eventually(() => {
    from.say(text);
    expect(to.heard).toContain(text);
  });

const logs = (one, text) => eventually(() => expect(one.log()).toContain(text));

test('a user and password, as settings or in the URL, reach NATS and no log', async () => {
  const address = await server('--user', 'pleiad', '--pass', 'p@ss:word');
  const bySettings = await member(address, { 'nats.user': 'pleiad', 'nats.password': 'p@ss:word' });
  const byUrl = await member(`nats://pleiad:p%40ss:word@${address}`);
  const mistaken = await member(`nats://pleiad:wrong:word@${address}`);
  await reaches(bySettings, byUrl, 'news');
  await logs(mistaken, 'Authorization Violation');
  for (const one of [bySettings, byUrl, mistaken]) expect(one.log()).not.toContain(':word');
});

test('a token', async () => {
  const address = await server('--auth', 'a-token');
  await reaches(await member(address, { 'nats.token': 'a-token' }), await member(`a-token@${address}`), 'news');
});

test('TLS checks the server, shows a certificate, and is never done without', async () => {
  const authority = await Authority.create();
  teardown.add(() => authority.dispose());
  const secure = ({ certificate, key }) =>
    server('--tlsverify', '--tlscert', certificate, '--tlskey', key, '--tlscacert', authority.certificate);
  const own = await authority.issue();
  const trusting = { 'nats.ssl': { ...own, certificate_authorities: authority.certificate } };
  const address = await secure(own);
  const one = await member(address, trusting);
  await reaches(one, one, 'news');
  await logs(await member(`tls://${address}`), 'certificate');
  await logs(await member(await secure(await authority.issue('DNS:localhost')), trusting), 'does not match');
  await logs(await member(`tls://${await server()}`), 'cannot reach NATS');
});

test('a cluster secret keeps broadcasts from the other clients of NATS, and theirs out', async () => {
  const address = await server();
  const secret = { 'security.cluster_secret': 'the secret of this cluster' };
  const [sender, receiver, open] = [
    await member(address, secret),
    await member(address, secret),
    await member(address),
  ];
  const other = await member(address, { 'security.cluster_secret': 'the secret of another one' });
  await reaches(sender, receiver, 'first');
  for (const stranger of [open, other]) await reaches(stranger, stranger, 'not of this cluster, and not short');
  await reaches(sender, receiver, 'second');
  expect([...receiver.heard]).toEqual(['first', 'second']);
  expect([...open.heard, ...other.heard].join()).not.toContain('second');
  expect(receiver.log().match(/ignoring broadcasts/g)).toHaveLength(1);
});

test.each([
  [{ 'nats.user': 'pleiad' }, 'both [nats.user] and [nats.password]'],
  [{ 'nats.user': 'a', 'nats.password': 'b', 'nats.token': 'c' }, 'or [nats.token]'],
  [{ 'nats.servers': 'a:one@127.0.0.1,a:two@127.0.0.1' }, 'a second value for [nats.password]'],
  [{ 'security.transport.ssl.mutual': true }, 'does not guard what comes through NATS'],
])('%j is refused', async (given, reason) => {
  await expect(member('127.0.0.1', given)).rejects.toThrow(reason);
});
