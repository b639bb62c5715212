import { describe, expect, it } from 'vitest';
import { ClusterState } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import { resolveDateMath } from './date-math-names.js';
import { resolveIndices } from './index-names.js';

describe('date math in a name', () => {
  const nowMs = Date.parse('2024-03-22T22:30:00Z');

  it.each([
    ['logs-{now/d}', 'logs-{now/d}'],
    ['<logs-{now/d}>', 'logs-2024.03.22'],
    ['<logs-{now/M-1M{yyyy.MM}}-000001>', 'logs-2024.02-000001'],
    ['<logs-{now/d{yyyy.MM.dd|+12:00}}>', 'logs-2024.03.23'],
    ['<{now{yyyy}}-{now{HH|Europe/Paris}}>', '2024-23'],
    ['<a\\{b\\}-{now/y}>', 'a{b}-2024.01.01'],
  ])('makes %s into %s', (name, resolved) => {
    expect(resolveDateMath(name, nowMs)).toBe(resolved);
  });

  it.each([
    ['<logs-{now/d>', /open ended/],
    ['<logs-now}>', /reserved characters/],
    ['<logs-{now{}}>', /missing date format/],
    ['<logs-{now/x}>', /unit \[x\]/],
  ])('refuses %s', (name, problem) => {
    expect(() => resolveDateMath(name, nowMs)).toThrow(problem);
  });
});

describe('a selector', () => {
  const index = (name, aliases, more) => [name, { name, aliases: new Map(Object.entries(aliases)), ...more }];
  const indices = new Map([
    index('a1', { both: {}, quiet: { isHidden: true } }),
    index('a2', { both: {} }, { closed: true }),
    index('secret', { shown: {} }, { settings: '{"index.hidden":"true"}' }),
  ]);
  const state = ClusterState.create({ indices });
  const resolve = (text, options, defaults) =>
    resolveIndices(state, IndexSelector.create({ expressions: text.split(','), ...options }), defaults)
      .map(({ name }) => name)
      .join();

  it.each([
    ['*', {}, 'a1'],
    ['*', { expandWildcards: ['all'] }, 'a1,a2,secret'],
    ['*,-a1', { expandWildcards: ['open', 'closed'] }, 'a2,secret'],
    ['both', {}, 'a1,a2'],
    ['bo*', {}, 'a1'],
    ['sh*', {}, 'secret'],
    ['qu*', {}, ''],
    ['qu*', { expandWildcards: ['open', 'hidden'] }, 'a1'],
    ['absent,quiet', { ignoreUnavailable: true }, 'a1'],
  ])('of %s with %j selects [%s]', (text, options, selected) => {
    expect(resolve(text, options)).toBe(selected);
  });

  it('takes a closed index for unavailable where the API needs open ones', () => {
    expect(() => resolve('both', {}, { forbidClosed: true })).toThrow('closed');
    expect(resolve('both', { ignoreUnavailable: true }, { forbidClosed: true })).toBe('a1');
  });

  it('follows no alias for an API that ignores them', () => {
    expect(() => resolve('both', {}, { ignores: ['alias'] })).toThrow('matches an alias');
    expect(resolve('bo*', {}, { ignores: ['alias'] })).toBe('');
    expect(() => resolve('bo*', { allowNoIndices: false }, { ignores: ['alias'] })).toThrow('no such index');
  });
});
