import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { parseCommandLine, settingsOf } from '../command-line.js';
import { knownSettings } from './known-settings.js';
import { nodeSettings } from './node-settings.js';

const folder = mkdtempSync(join(tmpdir(), 'pleiad-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;
function fileOf(content) {
  const path = join(folder, `${files++}.yml`);
  writeFileSync(path, content);
  return path;
}

const read = async (args, environment = {}) => settingsOf(parseCommandLine(args), environment);
const valuesOf = async (args, environment?) => Object.fromEntries((await read(args, environment)).values);
const flags = (...assignments) => assignments.map((assignment) => `-E${assignment}`);
const SEEDS = 'discovery.seed_hosts=a';

describe('sources', () => {
  test('a flag overrides the environment, which overrides the file', async () => {
    const file = fileOf('cluster.name: file\nnode.name: file\npath.data: file');
    const environment = { PLEIAD_CONFIG: file, 'node.name': 'env', PLEIAD_SETTING_PATH_DATA: 'env' };
    expect(await valuesOf(['-E', 'path.data=a=b c'], environment)).toEqual({
      'cluster.name': 'file',
      'node.name': 'env',
      'path.data': 'a=b c',
    });
  });

  test('the environment spells dots and underscores, and may hold what is not ours', async () => {
    const environment = {
      PLEIAD_SETTING_DISCOVERY_SEED_HOSTS: 'a',
      PLEIAD_SETTING_NODE_ATTR_RACK__ID: 'r1',
      PLEIAD_PORT: 'tcp://10.0.0.1:9200',
      npm_config_cache: '/tmp',
    };
    expect(await valuesOf([], environment)).toEqual({ 'discovery.seed_hosts': 'a', 'node.attr.rack_id': 'r1' });
  });

  test('the environment spells names with dashes', async () => {
    const environment = { 'http.cors.allow-origin': '*', PLEIAD_SETTING_HTTP_CORS_MAX_AGE: '1' };
    expect(await valuesOf([], environment)).toEqual({ 'http.cors.allow-origin': '*', 'http.cors.max-age': '1' });
  });

  test('a file may nest, list and name variables, and keeps the spelling of numbers', async () => {
    const file = fileOf('\uFEFFnode:\r\n  name: 007\r\n  attr.zone: ${ZONE}-${RACK:r1}\r\npath.repo: [a, b]\r\n');
    expect(await valuesOf(['-c', file], { ZONE: 'z' })).toEqual({
      'node.name': '007',
      'node.attr.zone': 'z-r1',
      'path.repo': ['a', 'b'],
    });
  });

  test.each(['', '# nothing yet\n', '---\n# nothing yet\n'])('a file of %j sets nothing', async (content) => {
    expect(await valuesOf(['-c', fileOf(content)])).toEqual({});
  });

  test.each([
    ['http.port=9200', /expected lines of \[name: value\]/],
    ['node.name: a\nnode.name: b', /must be unique at line 2/],
    ['node.name: a\nnode:\n  name: b', /\[node.name\] is given twice/],
    ['node:\n\tname: a', /Tabs are not allowed.* line 2/],
    ['node.name: ${MISSING}', /variable \[MISSING\] is not set/],
    [Buffer.from('\uFEFFnode.name: a', 'utf16le'), /not valid for encoding utf-8/],
  ])('a bad file is refused with the cause: %#', async (content, cause) => {
    await expect(read(['-c', fileOf(content)])).rejects.toThrow(cause);
  });
});

describe('secrets', () => {
  test('come from a file, less its line end, and override an earlier source', async () => {
    const environment = {
      PLEIAD_CONFIG: fileOf('security.password: earlier'),
      PLEIAD_SETTING_SECURITY_PASSWORD_FILE: fileOf('\uFEFFa password \r\n'),
    };
    expect(await valuesOf([], environment)).toEqual({ 'security.password': 'a password ' });
  });

  test.each([
    [flags('security.password='), 'must not be empty'],
    [flags(`security.password_file=${fileOf('\n')}`), 'must not be empty'],
    [flags('security.password=hush', 'security.password_file=hush'), 'give either'],
    [flags('security.password_file=hush'), 'ENOENT'],
    [flags('security.cluster_secret=hush'), 'at least [16] characters'],
    [flags('security.password:hush'), '[security.password] has no ='],
    [['-c', fileOf('security.password: *hush')], 'Unresolved alias'],
    [['-c', fileOf('security.password: >hush')], 'at line 1'],
    [['-c', fileOf('security.password: "hush')], 'at line 1'],
  ])('are not repeated in a refusal: %#', async (args, reason) => {
    const { message } = await read(args).catch((error) => error);
    expect(message).toContain(reason);
    expect(message).not.toContain('hush');
  });
});

describe('values', () => {
  test.each([
    [['node.roles=[master, "data"]'], ['master', 'data']],
    [
      ['node.roles=', SEEDS],
      ['gateway', 'coordinator'],
    ],
    [
      ['node.master=false', 'node.ingest=false', 'node.data=true', SEEDS],
      ['gateway', 'coordinator', 'data'],
    ],
  ])('%j gives the roles %j', async (assignments, roles) => {
    expect((await read(flags(...assignments))).get(nodeSettings.roles)).toEqual(roles);
  });

  test('addresses get their default ports, under older names too', async () => {
    const settings = await read(flags('discovery.zen.ping.unicast.hosts=a.example,[::1]:1', 'nats.servers=nats://b'));
    expect(settings.get(nodeSettings.seedHosts)).toEqual([
      { host: 'a.example', port: 9300 },
      { host: '::1', port: 1 },
    ]);
    expect(settings.get(nodeSettings.natsServers)).toEqual([{ host: 'b', port: 4222 }]);
  });

  test.each([
    [['http.prot=1'], 'unknown setting [http.prot]'],
    [['http.port'], '-E takes name=value'],
    [['http.port=65536'], '[http.port] must be <= 65535'],
    [['http.port=1', 'http.port=2'], '[http.port] is given twice'],
    [['node.roles=data,ml'], 'not [ml]'],
    [['node.name= '], '[node.name] must not be empty'],
    [['indices.page_cache.size=5'], '[indices.page_cache.size]'],
    [['index.number_of_shards=2'], 'belongs to an index'],
    [['cluster.routing.allocation.enable=none'], 'PUT /_cluster/settings'],
    [['discovery.zen.minimum_master_nodes=2'], '[cluster.initial_master_nodes]'],
    [['xpack.security.enabled=false'], '[security.allow_unauthenticated]'],
    [['node.master=true', 'node.roles=master'], 'older form of [node.roles]'],
    [['node.roles=data'], 'lacks [master], so the node needs [nats.servers] or [discovery.seed_hosts]'],
    [['node.roles=master,gateway'], '[gateway] without [coordinator]'],
    [['node.name=a', 'cluster.initial_master_nodes=a,b'], 'names another node, [b]'],
    [['discovery.type=single-node', SEEDS], '[single-node] cannot have'],
  ])('%j is refused', async (assignments, reason) => {
    await expect(read(flags(...assignments))).rejects.toThrow(reason);
  });

  test('a password in an address is not repeated', async () => {
    const refusal = await read(flags('nats.servers=nats://me:secret@host:port')).catch((error) => error);
    expect(refusal.message).toBe('item 1 of setting [nats.servers] is neither [host] nor [host:port]');
  });
});

test('the manual names every setting', async () => {
  const { clusterSettingsRegistry } = await import('#shared/settings/cluster-settings.js');
  const { indexSettingsRegistry } = await import('#shared/settings/index-settings.js');
  const manual = readFileSync(new URL('../../../docs/settings.md', import.meta.url), 'utf8');
  const names = [knownSettings, clusterSettingsRegistry.defaults(), indexSettingsRegistry.defaults()].flatMap((all) => [
    ...all.keys(),
  ]);
  const asListed = (name) =>
    name
      .replace(/(slowlog\.threshold)\.(query|fetch)\./, '$1.{query,fetch}.')
      .replace(/(slowlog\.threshold\..*)\.\w+$/, '$1.<level>');
  expect(names.filter((name) => !manual.includes(`\`${asListed(name)}\``))).toEqual([]);
});
