// A real node against the naive model, through a seeded history, with far more data than its page cache holds.
import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { start } from '../../services/host/index.js';
import { Random } from '../bench/random.js';
import { HttpClient } from '../harness/http-client.js';
import { MAPPING, randomSource } from './corpus.js';
import { NaiveDocument, NaiveIndex } from './naive-index.js';
import { expectBestScores, sortedIds } from './naive-ranking.js';
import { randomQuery, randomSort } from './random-search.js';

/** The least that five threads allow: two pages for each, and one. */
const CACHE_BYTES = 11 * 65_536;
const ID_LIMIT = 16_000;
const LAST_SORT = { serial: { order: 'asc', mode: 'min', missing: '_last' } };

let folder, node, http, random, serial;
/** By id: the last version, and the document unless that deleted it. */
let written;
/** As of the last refresh. */
let searchable;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-model-'));
  await startNode();
});
afterEach(async () => {
  await node.stop();
  await rm(folder, { recursive: true });
});

async function startNode() {
  const threads = { 'thread_pool.search.size': 2, 'thread_pool.write.size': 1 };
  node = await start({ settings: { 'path.data': folder, 'indices.page_cache.size': `${CACHE_BYTES}b`, ...threads } });
  http = new HttpClient(node.url);
}

function newSource() {
  // Bulk that does not compress.
  const note = createHash('shake256', { outputLength: 540 }).update(String(serial)).digest('base64');
  return { ...randomSource(random, serial++), note };
}

/** Applies an operation to the model, and returns its lines and the status and version that it should get. */
function randomOperation(_id, action) {
  const { version = 0, document } = written.get(_id) ?? {};
  const apply = (source, status) => {
    written.set(_id, { version: version + 1, document: source && new NaiveDocument(_id, source) });
    return `${status} ${version + 1}`;
  };
  if (action === 'delete') return { lines: [{ delete: { _id } }], outcome: apply(undefined, document ? 200 : 404) };
  if (action === 'update') {
    const doc = { count: [random.between(0, 3)] };
    const lines = [{ update: { _id } }, { doc }];
    if (document === undefined) return { lines, outcome: '404' };
    if (isDeepStrictEqual(document.source.count, doc.count)) return { lines, outcome: `200 ${version}` };
    return { lines, outcome: apply({ ...document.source, ...doc }, 200) };
  }
  const source = newSource();
  const lines = [{ [action]: { _id } }, source];
  if (action === 'create' && document) return { lines, outcome: '409' };
  return { lines, outcome: apply(source, document ? 200 : 201) };
}

async function send(operations) {
  const lines = operations.flatMap((operation) => operation.lines);
  const { items } = await http.ok('POST', '/model/_bulk', lines);
  const outcomes = items.flatMap(Object.values).map(({ status, _version = '' }) => `${status} ${_version}`.trim());
  expect(outcomes).toEqual(operations.map(({ outcome }) => outcome));
}

/** Some ids are written again and again, also within one request. */
const randomId = () => String(random.between(0, random.pick([40, ID_LIMIT, ID_LIMIT])));

function write() {
  const actions = ['index', 'index', 'create', 'update', 'delete'];
  const length = random.pick([1, 20, 300]);
  return send(Array.from({ length }, () => randomOperation(randomId(), random.pick(actions))));
}

function noteRefresh() {
  searchable = new NaiveIndex([...written.values()].flatMap(({ document }) => document ?? []));
}

async function refreshBy(path) {
  expect(await http.ok('POST', `/model/${path}`)).toMatchObject({ _shards: { failed: 0 } });
  await http.ok('POST', '/model/_refresh');
  noteRefresh();
}

async function restart() {
  await node.stop();
  await startNode();
  await http.ok('GET', '/_cluster/health/model?wait_for_status=green');
  noteRefresh();
}

async function checkGets() {
  const ids = Array.from({ length: 30 }, randomId);
  const { docs } = await http.ok('POST', '/model/_mget', { ids });
  const expected = ids.map((id) => {
    const { version, document } = written.get(id);
    return document ? { _version: version, _source: document.source } : { found: false };
  });
  expect(docs).toMatchObject(expected);
}

async function checkSearch() {
  const query = randomQuery(random, ID_LIMIT);
  const sort = [...randomSort(random), LAST_SORT];
  const matches = searchable.matches(query);
  const sourceOf = new Map(matches.map(({ document }) => [document.id, document.source]));
  const first = sortedIds(matches, sort).slice(0, 20);
  const { hits } = await http.ok('POST', '/model/_search', { query, sort, size: 20, track_total_hits: true });
  expect(hits.total.value).toBe(matches.length);
  expect(hits.hits.map(({ _id, _source }) => [_id, _source])).toEqual(first.map((id) => [id, sourceOf.get(id)]));
}

/** The model's statistics are those of one shard with nothing deleted. */
async function checkScores() {
  const query = randomQuery(random, ID_LIMIT);
  const { hits } = await http.ok('POST', '/model/_search', { query, _source: false, track_total_hits: false });
  const scored = hits.hits.map(({ _id, _score }) => ({ id: _id, score: _score }));
  expectBestScores(scored, searchable.matches(query), 10);
}

async function expectSmallCache() {
  const { _all } = await http.ok('GET', '/model/_stats');
  const { indices } = await http.ok('GET', '/model/_segments');
  const segments = Object.values(indices.model.shards).flatMap(([copy]) => Object.values(copy.segments));
  expect(segments.reduce((sum, segment) => sum + segment.size_in_bytes, 0)).toBeGreaterThan(10 * CACHE_BYTES);
  expect(_all.primaries.docs.count).toBe(searchable.documents.length);
}

const STEPS = [
  ...Array(12).fill(() => refreshBy('_refresh')),
  ...Array(4).fill(write),
  ...Array(2).fill(() => refreshBy('_flush')),
  ...Array(2).fill(restart),
  () => refreshBy('_forcemerge?max_num_segments=3'),
  () => refreshBy('_forcemerge?only_expunge_deletes=true'),
];

it.each([
  { seed: 1, shards: 1 },
  { seed: 2, shards: 2 },
])('agrees with the model throughout seed $seed, on $shards shards', async ({ seed, shards }) => {
  [random, serial, written] = [new Random(seed), 0, new Map()];
  const settings = { number_of_shards: shards, number_of_replicas: 0, refresh_interval: -1, gc_deletes: '1h' };
  await http.ok('PUT', '/model', { settings, mappings: MAPPING });
  for (let first = 0; first < ID_LIMIT; first += 4000) {
    await send(Array.from({ length: 4000 }, (_, i) => randomOperation(String(first + i), 'index')));
    await refreshBy('_refresh');
  }
  await expectSmallCache();

  for (const step of random.shuffled(STEPS)) {
    // No write shows in a search before the next refresh, and neither does a merge that runs meanwhile.
    await Promise.all([write(), checkSearch()]);
    await checkGets();
    await step();
  }

  await refreshBy('_refresh');
  await refreshBy('_forcemerge?max_num_segments=1');
  await restart();
  await expectSmallCache();
  await checkGets();
  for (let round = 0; round < 8; round++) await Promise.all([checkSearch(), shards === 1 && checkScores()]);
});
