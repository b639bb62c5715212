import { expect, it } from 'vitest';
import { parseOptions, select } from './options.js';

it('takes a flag before the environment, and that before the default', () => {
  const options = parseOptions(['--rounds=7'], { BENCH_ROUNDS: '2', BENCH_ROUND_SECONDS: '0.5' });
  expect(options).toMatchObject({ rounds: 7, roundMs: 500, clients: [1, 8], peerUrl: undefined });
});

it.each(['http://127.0.0.1:1', 'http://localhost:1/', 'http://[::1]:1'])('accepts the peer %s', (PEER_URL) => {
  expect(parseOptions([], { PEER_URL }).peerUrl.port).toBe('1');
});

it.each(['http://192.0.2.1:1', 'http://127.0.0.1.invalid', 'http://localhost@peer.invalid', 'localhost:1'])(
  'refuses the peer %s',
  (PEER_URL) => expect(() => parseOptions([], { PEER_URL })).toThrow(/only loads servers on this machine/),
);

it('names what is wrong with an option', () => {
  expect(() => parseOptions(['--fraction=2'], {})).toThrow('--fraction takes a number from 0.001 to 1, not [2].');
  expect(() => parseOptions(['--round=2'], {})).toThrow(/Unknown option '--round'/);
  expect(() => select('class', [{ name: 'term' }], ['trem'])).toThrow('There is no class [trem]. Choose from term.');
});
