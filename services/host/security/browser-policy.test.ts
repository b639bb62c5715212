import { expect, test } from 'vitest';
import { settingsFromTree } from '../settings/given-settings.js';
import { resolveSettings } from '../settings/resolve-settings.js';
import { browserPolicyOf } from './browser-policy.js';

const policyOf = async (given, host = '127.0.0.1') =>
  browserPolicyOf(await resolveSettings(settingsFromTree(given)), host);

test('a node goes by its configured name, and off loopback by any, unless it is given some', async () => {
  const { allowsHost } = await policyOf({ 'network.host': 'Laptop' });
  expect(['laptop', 'other', ''].map(allowsHost)).toEqual([true, false, false]);
  expect((await policyOf({}, '0.0.0.0')).allowsHost).toBeUndefined();
  expect((await policyOf({ 'http.allowed_hosts': 'search' }, '0.0.0.0')).allowsHost('other')).toBe(false);
});

test.each([
  ['', [false, false]],
  ['*', [true, true]],
  ['http://c.example, https://A.example', [true, false]],
  ['/https://a.example|x/', [true, false]],
])('an allow-origin of [%s]', async (origins, verdicts) => {
  const { cors } = await policyOf({ 'http.cors.enabled': true, 'http.cors.allow-origin': origins });
  expect(['https://a.example', 'https://a.example.b'].map(cors.allowsOrigin)).toEqual(verdicts);
});

test.each([
  [{ 'http.cors.allow-origin': '*' }, 'needs [http.cors.enabled]'],
  [{ 'http.cors.allow-origin': 'https://a.example/' }, 'not [https://a.example/]'],
  [{ 'http.cors.allow-origin': '/(/' }, 'bad pattern'],
  [{ 'http.cors.allow-headers': 'a\nb' }, 'a list of names'],
])('%j is refused', async (given, reason) => {
  await expect(policyOf(given)).rejects.toThrow(reason);
});
