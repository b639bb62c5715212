// One node starts on files that have been damaged, each in an index of its own.
import { appendFile, readFile, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { damageSegmentAt, filesIn, flipBit, shardFolder } from './disks/files.js';
import { awaitSettled } from './workload/copies.js';
import { createPadded, padding } from './workload/padding.js';

const DOCS = 8;
const FLUSHED_DOCS = 4;
const ALONE = { number_of_replicas: 0 };

let node;
const ok = (method, path, body?) => node.http.ok(method, path, body);
const sizeOf = async (path) => (await stat(path)).size;
const flipMiddle = async (path) => flipBit(path, Math.floor((await sizeOf(path)) / 2));

/** Some documents are in a commit, and each of the others in a translog record of its own. */
async function fill(index) {
  await createPadded(node.http, index, ALONE);
  const writes = Array.from({ length: DOCS }, (_, id) => padding(1, id));
  for (const [id, write] of writes.entries()) {
    if (id === FLUSHED_DOCS) await ok('POST', `/${index}/_flush`);
    await ok('POST', `/${index}/_bulk`, write);
  }
  const folder = await shardFolder(node.http, node, index);
  const [translog] = filesIn(folder, /^translog-\d+$/);
  return { folder, translog, sources: writes.map(([, source]) => source) };
}

async function expectWhole(index, sources) {
  await awaitSettled(node.http, index);
  const { hits } = await ok('GET', `/${index}/_search?sort=_doc&size=100`);
  expect(hits.hits.map((hit) => hit._source)).toEqual(sources);
}

/** The first record again, as far as an interrupted write might have got. */
const tornRecord = async (translog) => (await readFile(translog)).subarray(52, 1000);

const HARMLESS = {
  untouched: () => {},
  'half-a-record': async ({ translog }) => appendFile(translog, await tornRecord(translog)),
  'tail-of-zeros': ({ translog }) => appendFile(translog, Buffer.alloc(4096)),
  'half-a-commit-draft': ({ folder }) => writeFile(join(folder, 'commit.draft'), 'PLCM'),
};

const HARMFUL = {
  'flipped-translog': ({ translog }) => flipMiddle(translog),
  'shortened-translog': async ({ translog }) => truncate(translog, Math.floor((await sizeOf(translog)) / 2)),
  'missing-translog': ({ translog }) => rm(translog),
  'flipped-commit': ({ folder }) => flipMiddle(join(folder, 'commit')),
  'missing-commit': ({ folder }) => rm(join(folder, 'commit')),
  'flipped-label': ({ folder }) => flipMiddle(join(folder, 'label')),
  'flipped-blob': ({ sources }) => damageSegmentAt(node, sources[0].padding.slice(100, 124)),
};

const filled = {};

beforeAll(async () => {
  node = await startNodeProcess();
  const cases = Object.entries({ ...HARMLESS, ...HARMFUL });
  for (const [index] of cases) filled[index] = await fill(index);
  await node.kill();
  for (const [index, damage] of cases) await damage(filled[index]);
  await node.start();
});
afterAll(() => node?.dispose());

describe('damage', () => {
  it.each(Object.keys(HARMFUL))('is reported and never served: %s', async (index) => {
    const statuses = [];
    // A damaged page is found only when it is read.
    await eventually(async () => {
      statuses.push((await node.http.request('GET', `/${index}/_search`)).status);
      const explanation = await ok('POST', '/_cluster/allocation/explain', { index, shard: 0, primary: true });
      expect(explanation).toMatchObject({
        can_allocate: 'no_valid_shard_copy',
        node_allocation_decisions: [{ store: { store_exception: { type: 'corrupt_index_exception' } } }],
      });
    });
    expect(Math.min(...statuses)).toBeGreaterThanOrEqual(500);
    expect((await ok('GET', `/_cluster/health/${index}`)).status).toBe('red');
    expect((await node.http.request('GET', `/${index}/_doc/0`)).status).toBe(503);
  });

  it('is remembered after a restart, and goes with its index', async () => {
    await node.restart();
    await awaitSettled(node.http, Object.keys(HARMLESS).join());
    expect((await ok('GET', '/_cluster/health?wait_for_no_initializing_shards=true')).unassigned_shards).toBe(
      Object.keys(HARMFUL).length,
    );
    await ok('DELETE', `/${Object.keys(HARMFUL).join()}`);
    await eventually(() =>
      expect(filesIn(join(node.dataPath, 'shards'), /./)).toHaveLength(Object.keys(HARMLESS).length),
    );
  });
});

describe('what an interrupted write leaves', () => {
  it.each(Object.keys(HARMLESS))('is dropped, and nothing else: %s', (index) =>
    expectWhole(index, filled[index].sources),
  );

  it('does not get in the way of later writes', async () => {
    const [action, source] = padding(1, DOCS);
    const { translog, sources } = await fill('torn-twice');
    await node.kill();
    await appendFile(translog, await tornRecord(translog));
    await node.start();
    await ok('POST', '/torn-twice/_bulk', [action, source]);
    await node.kill();
    await node.start();
    await expectWhole('torn-twice', [...sources, source]);
  });
});

describe('data of a newer format', () => {
  let newer;
  beforeAll(async () => {
    newer = await fill('newer');
    await node.kill();
  });

  it.each([
    ['cluster-state', () => join(node.dataPath, 'cluster-state')],
    ['cluster-uuid', () => join(node.dataPath, 'cluster-uuid')],
    ['label', () => join(newer.folder, 'label')],
    ['commit', () => join(newer.folder, 'commit')],
    ['translog', () => newer.translog],
  ])('stops the start with one line: %s', async (kind, pathOf) => {
    const path = pathOf();
    const original = await readFile(path);
    const changed = Buffer.from(original);
    changed.writeUInt32LE(99, 4);
    const sealedBytes = kind === 'translog' ? 8 : changed.length - 4;
    changed.writeUInt32LE(crc32(changed.subarray(0, sealedBytes)), sealedBytes);
    await writeFile(path, changed);

    node.output = '';
    const outcome = await node.start().catch((error) => error.message);
    await node.kill();
    const left = await readFile(path);
    await writeFile(path, original);
    expect(outcome).toMatch(/ended with 1/);
    expect(node.output).toMatch(/^pleiad: .*\b99\b.*\n$/);
    expect(node.output).toContain(path);
    expect(left.equals(changed)).toBe(true);
  });

  it('comes to no harm from those starts', async () => {
    await node.start();
    await expectWhole('newer', newer.sources);
  });
});

it("stops the start with one line if RocksDB's own tables are damaged", async () => {
  await node.stop();
  const store = join(node.dataPath, 'segments');
  for (const table of filesIn(store, /\.sst$/)) await truncate(table, 10);
  node.output = '';
  await expect(node.start()).rejects.toThrow(/ended with 1/);
  expect(node.output).toMatch(/^pleiad: cannot open the segment store .*\n$/);
  expect(node.output).toContain(store);
});
