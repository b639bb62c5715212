import fc from 'fast-check';
import { expect, it } from 'vitest';
import { illegalArgument } from '#shared/errors/common.js';
import { parsePage } from './remote-page.js';

const _shards = { total: 2, successful: 2, failed: 0 };
const parse = (reply, indent) => parsePage(Buffer.from(JSON.stringify(reply, undefined, indent)), illegalArgument);

it('finds each source, whatever it and the ids hold', () => {
  const text = fc.oneof(fc.constantFrom('_source', '"_source":{', '\\', '}]', 'é鞋'), fc.string());
  const hit = fc.record({ _id: text, _source: fc.dictionary(text, fc.oneof(text, fc.jsonValue())), _routing: text });
  fc.assert(
    fc.property(fc.array(hit), fc.constantFrom(0, 2), (given, indent) => {
      const hits = given.map((each) => ({ _index: 'i', ...each, sort: [1] }));
      const { documents } = parse({ _shards, hits: { total: hits.length, hits } }, indent);
      const found = documents.map(({ id, routing, source }) => [id, routing, JSON.stringify(JSON.parse(source))]);
      expect(found).toEqual(given.map(({ _id, _routing, _source }) => [_id, _routing, JSON.stringify(_source)]));
    }),
    { seed: 5 },
  );
});

it('refuses a page that lacks a shard, and a reply that is no page', () => {
  const hits = { total: { value: 0 }, hits: [] };
  expect(() => parse({ _shards: { ..._shards, successful: 1 }, hits })).toThrow('could not read all its shards');
  expect(() => parse({ acknowledged: true })).toThrow('gave no search reply');
  expect(() => parsePage(Buffer.from('<html>'), illegalArgument)).toThrow('it is not JSON');
});
