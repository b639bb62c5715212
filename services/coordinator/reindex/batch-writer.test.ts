import { expect, it } from 'vitest';
import { WriteItem, WriteResult } from '#proto/v1/documents.js';
import { ByQueryOptions } from '#proto/v1/reindex.js';
import { rejected, tooLarge } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import { BatchWriter } from './batch-writer.js';
import { Retries } from './retries.js';

/** `refuse` gives the error of an item, by its id and the number of the attempt. */
async function write(ids, refuse) {
  const delays = [];
  const sent = [];
  const clock = {
    after(delayMs, action) {
      delays.push(delayMs);
      queueMicrotask(action);
      return { cancel() {} };
    },
  };
  const bulk = async ({ items }) => {
    sent.push(items.map(({ id }) => id).join(''));
    const results = items.map(({ id, index }) => {
      const error = refuse(id, sent.length);
      return { id, index, result: WriteResult.CREATED, failure: error && toFailure(error) };
    });
    return { items: results };
  };
  const writer = new BatchWriter({ bulk }, ByQueryOptions.create(), new Retries(clock, new CancellationSource()));
  await writer.write(
    [...ids].map((id) => WriteItem.create({ index: 'i', id })),
    {},
  );
  return { writer, delays, sent };
}

it('sends again only what a busy node refused, and counts each document once', async () => {
  const { writer, delays, sent } = await write('abc', (id, attempt) => {
    if (attempt === 1) throw rejected('the whole request');
    return attempt === 2 && id === 'b' ? rejected('one item') : undefined;
  });
  expect(sent).toEqual(['abc', 'abc', 'b']);
  expect(delays).toEqual([500, 1000]);
  expect([writer.counts.created, writer.retries.count, writer.failures]).toEqual([3, 2, []]);
});

it('gives up on a node that stays busy, and at once on what is too large', async () => {
  const { writer, sent } = await write('ab', (id) => (id === 'a' ? rejected('busy') : tooLarge('large')));
  expect(sent).toEqual(['ab', ...'a'.repeat(10)]);
  expect(writer.failures.map(({ id, cause }) => [id, cause.reason])).toEqual([
    ['b', 'large'],
    ['a', 'busy'],
  ]);
});
