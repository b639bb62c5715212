// The main thread's side of the cache, over RocksDB. The tests play the workers.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { PAGE_BYTES } from '#shared/engine/segment/file/pages.js';
import { Random } from '../../../test/bench/random.js';
import { CachedPages } from '../workers/cached-pages.js';
import { FIRST_PIN, LOADED_SLOT, NO_SLOT } from './cache-layout.js';
import { PageCache } from './page-cache.js';
import { PageDatabase } from './page-database.js';

const PAGES = 700;
const FILE = { id: 1, sizeBytes: PAGES * PAGE_BYTES };
const SMALL_FILE = { id: 2, sizeBytes: 3 * PAGE_BYTES + 10 };
const upTo = (length) => Array.from({ length }, (_, i) => i);
const stampOf = (file, page) => `${file.id}:${page};`.padEnd(8);

let folder, database;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-pages-'));
  database = new PageDatabase(folder);
  for (const file of [FILE, SMALL_FILE]) {
    const pageOf = (page) =>
      Buffer.alloc(Math.min(PAGE_BYTES, file.sizeBytes - page * PAGE_BYTES), stampOf(file, page));
    await database.write(file.id, 0, upTo(Math.ceil(file.sizeBytes / PAGE_BYTES)).map(pageOf));
  }
});
afterAll(async () => {
  await database.close();
  await rm(folder, { recursive: true });
});

function open(slots, threads = 1) {
  const store = { read: vi.fn((file, pages) => database.read(file, pages)) };
  const cache = new PageCache(store, slots * PAGE_BYTES, threads);
  const stampIn = (slot) =>
    Buffer.from(cache.layout.memory.buffer, cache.layout.origin + slot * PAGE_BYTES, 8).toString();
  const cachedPages = (file) => upTo(PAGES).filter((page) => (cache.tableOf(file)[page] ?? NO_SLOT) !== NO_SLOT);
  return { cache, store, mailbox: cache.openMailbox(), stampIn, cachedPages };
}

it('reads ahead where a search walks, as far as the end of the file, and reads nothing twice', async () => {
  const { cache, store, mailbox, stampIn } = open(64);
  for (const page of [0, 1, 2, 3, 3, 0]) {
    await cache.load(SMALL_FILE, [page], false, mailbox);
    expect(stampIn(mailbox[LOADED_SLOT])).toBe(stampOf(SMALL_FILE, page));
  }
  expect(store.read.mock.calls.map(([, pages]) => pages)).toEqual([[0], [1, 2], [3]]);
});

it('brings the pages that a job expects along with the first one that it misses', async () => {
  const { cache, store, mailbox, stampIn, cachedPages } = open(64);
  await cache.load(FILE, [30], false, mailbox);
  let asked;
  const worker = new CachedPages(cache.layout, mailbox, (_, pages) => {
    asked = pages;
    throw new Error('it would block');
  });
  const source = worker.source(FILE, cache.tableOf(FILE));
  for (const page of [500, 30, 9, 9, 80]) source.expect(page);
  expect(() => source.address(9)).toThrow('it would block');

  await cache.load(FILE, asked, false, mailbox);
  expect(store.read).toHaveBeenLastCalledWith(FILE, [9, 500, 80]);
  expect(stampIn(mailbox[LOADED_SLOT])).toBe(stampOf(FILE, 9));
  expect(cachedPages(FILE).map((page) => stampIn(cache.tableOf(FILE)[page]))).toEqual(
    [9, 30, 80, 500].map((page) => stampOf(FILE, page)),
  );
});

it.each([0, 40])('never takes a page from under a reader, with %i slots asked for', async (slots) => {
  const threads = 3;
  const { cache, stampIn, cachedPages } = open(slots, threads);
  const read = async (seed) => {
    const [random, mailbox] = [new Random(seed), cache.openMailbox()];
    const pinned = new Map();
    for (let step = 0; step < 150; step++) {
      const [page, pin] = [random.between(0, 60), FIRST_PIN + random.between(0, cache.layout.pinCount)];
      await cache.load(FILE, [page], random.fraction() < 0.3, mailbox);
      mailbox[pin] = mailbox[LOADED_SLOT];
      pinned.set(pin, page);
      for (const [cell, held] of pinned) expect(stampIn(mailbox[cell])).toBe(stampOf(FILE, held));
    }
  };
  await Promise.all(upTo(threads).map(read));
  const pages = cachedPages(FILE);
  expect(pages).toHaveLength(Math.max(slots, 2 * threads + 1));
  expect(pages.map((page) => stampIn(cache.tableOf(FILE)[page]))).toEqual(pages.map((page) => stampOf(FILE, page)));
});

it('keeps what searches use while a merge reads more than it holds', async () => {
  const { cache, mailbox, cachedPages } = open(600);
  for (const page of upTo(4)) await cache.load(SMALL_FILE, [page], false, mailbox);
  for (const page of upTo(PAGES)) await cache.load(FILE, [page], true, mailbox);
  expect(cachedPages(SMALL_FILE)).toEqual(upTo(4));
  expect(cachedPages(FILE)).toHaveLength(512);
});

it('reuses the slots of a dropped file before it evicts', async () => {
  const { cache, mailbox, cachedPages } = open(7);
  for (const page of upTo(3)) await cache.load(FILE, [page], false, mailbox);
  for (const page of upTo(4)) await cache.load(SMALL_FILE, [page], false, mailbox);
  cache.forget(SMALL_FILE.id);
  for (const page of [3, 4, 5, 6]) await cache.load(FILE, [page], false, mailbox);
  expect(cachedPages(FILE)).toEqual(upTo(7));
});

it('reports a missing page as damage, and goes on', async () => {
  const { cache, mailbox, stampIn } = open(8);
  const missing = cache.load({ id: 3, sizeBytes: 10 }, [0], false, mailbox);
  await expect(missing).rejects.toMatchObject({ type: 'corrupt_index_exception' });
  await cache.load(FILE, [5], false, mailbox);
  expect(stampIn(mailbox[LOADED_SLOT])).toBe(stampOf(FILE, 5));
});

it('names the limit when it is asked for more than WebAssembly can address', () => {
  expect(() => open(70_000)).toThrow(/\[indices.page_cache.size\] can be \d+mb at most/);
});
