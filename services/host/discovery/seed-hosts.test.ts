import pino from 'pino';
import { expect, test } from 'vitest';
import { parseAddress } from '#shared/rpc/address.js';
import { seedResolver } from './seed-hosts.js';

const log = pino({ level: 'silent' });
const seeds = (...texts) => texts.map((text) => parseAddress(text, 9300));

test('resolves names and literals, with the default port', async () => {
  const addresses = await seedResolver(seeds('localhost:9301', '127.0.0.1', '[::1]:9302', '::1'), log)();
  expect(addresses).toEqual(expect.arrayContaining(['127.0.0.1:9301', '127.0.0.1:9300', '[::1]:9302', '[::1]:9300']));
});

test.each(['', 'a:b', 'a:0', 'a:70000', 'http://a', '[a]:1', 'a b'])('%j is no address', (text) => {
  expect(parseAddress(text, 9300)).toBeUndefined();
});

test('follows a name as it changes, past names that fail or hang', async () => {
  let masters = ['127.0.0.2'];
  let hangingLookUps = 0;
  const resolve = async (host) => {
    if (host === 'missing') throw new Error('ENOTFOUND');
    if (host === 'hanging') await new Promise(() => hangingLookUps++);
    return masters.map((address) => ({ address }));
  };
  const addresses = seedResolver(seeds('missing', 'hanging', 'masters'), log, resolve);
  expect(await addresses()).toEqual(['127.0.0.2:9300']);
  masters = ['127.0.0.3', '127.0.0.4'];
  expect(await addresses()).toEqual(['127.0.0.3:9300', '127.0.0.4:9300']);
  expect(hangingLookUps).toBe(1);
});
