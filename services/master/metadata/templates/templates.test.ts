import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RolloverCommand } from '#proto/internal/master.js';
import { CreateIndexRequest } from '#proto/v1/indices.js';
import { Alias } from '#proto/v1/names.js';
import { PutLegacyTemplateRequest } from '#proto/v1/templates.js';
import { emptyState } from '#shared/cluster/state.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { createIndex } from '../create-index.js';
import { rollOver } from '../rollover.js';
import { putScript } from '../scripts.js';
import { putLegacyTemplate } from './legacy-templates.js';
import { overlayMappings } from './overlay-mappings.js';
import { overlap } from './validate.js';

describe('layers of mappings', () => {
  const fields = (...layers) => layers.map((properties) => ({ properties }));

  it('join objects however they are spelled, and replace fields', () => {
    const layers = fields(
      { 'a.b': { type: 'keyword', ignore_above: 5 }, 'a.c': { type: 'long' }, n: { type: 'nested' } },
      { a: { properties: { b: { type: 'keyword' } } }, 'n.x': { type: 'ip' } },
    );
    expect(overlayMappings(layers, 'composable').properties).toEqual({
      a: { properties: { b: { type: 'keyword' }, c: { type: 'long' } } },
      n: { type: 'nested', properties: { x: { type: 'ip' } } },
    });
  });

  it('join the parameters of a field in legacy templates, unless its type changes', () => {
    const keyword = { type: 'keyword', ignore_above: 5 };
    const layers = fields({ a: keyword, b: keyword }, { a: { store: true }, b: { type: 'long' } });
    expect(overlayMappings(layers, 'legacy').properties).toEqual({
      a: { ...keyword, store: true },
      b: { type: 'long' },
    });
  });

  it('replace dynamic templates by name', () => {
    const layers = [{ dynamic_templates: [{ a: 1 }, { b: 1 }] }, { dynamic_templates: [{ c: 2 }, { a: 2 }] }];
    expect(overlayMappings(layers, 'composable').dynamic_templates).toEqual([{ a: 2 }, { b: 1 }, { c: 2 }]);
    expect(overlayMappings(layers, 'legacy').dynamic_templates).toEqual([{ c: 2 }, { a: 2 }, { b: 1 }]);
  });

  it('take __proto__ for a name like any other', () => {
    const layers = ['{"_meta":{"__proto__":{"a":1}}}', '{"_meta":{"__proto__":{"b":2}}}'].map((json) =>
      JSON.parse(json),
    );
    expect(JSON.stringify(overlayMappings(layers, 'composable'))).toBe('{"_meta":{"__proto__":{"a":1,"b":2}}}');
  });
});

it('finds that two patterns overlap exactly when some name fits both', () => {
  const namesOf = (length) => (length === 0 ? [''] : ['', ...namesOf(length - 1).flatMap((s) => [`a${s}`, `b${s}`])]);
  const names = namesOf(8);
  const pattern = fc.string({ unit: fc.constantFrom('a', 'b', '*'), maxLength: 4 });
  const agrees = (a, b) => overlap([a], [b]) === names.filter(wildcardMatcher(a)).some(wildcardMatcher(b));
  fc.assert(fc.property(pattern, pattern, agrees), { seed: 1, numRuns: 500 });
});

it('bounds templates and scripts together', () => {
  const mappings = JSON.stringify({ _meta: { note: 'x'.repeat((16 << 20) - 2000) } });
  const template = { indexPatterns: ['a*'], content: { mappings } };
  const full = putLegacyTemplate(emptyState('test'), PutLegacyTemplateRequest.create({ name: 'large', template }));
  const script = { lang: 'mustache', source: 'x'.repeat(2000) };
  expect(() => putScript(full, { id: 'one', script })).toThrow(/may take \[16mb\] in all/);
});

describe('a rollover', () => {
  const DAY_MS = 86_400_000;
  const aliases = new Map([['logs', Alias.create({ isWriteIndex: true })]]);
  const start = createIndex(
    emptyState('test'),
    CreateIndexRequest.create({ index: '<logs-{now/d}-1>', aliases }),
    'u1',
    0,
  );
  const command = (newIndexUuid, oldIndex = 'logs-1970.01.01-1', oldIndexUuid = 'u1') =>
    RolloverCommand.create({ request: { target: 'logs' }, oldIndex, oldIndexUuid, newIndexUuid, isDue: true });
  const newIndex = 'logs-1970.01.02-000002';

  it('dates each name anew', () => {
    const second = rollOver(start, command('u2'), DAY_MS);
    expect(second.newIndex).toBe(newIndex);
    expect(rollOver(second.state, command('u3', newIndex, 'u2'), 2 * DAY_MS).newIndex).toBe('logs-1970.01.03-000003');
  });

  it('is not repeated by a retry or a rival, however late', () => {
    const second = rollOver(start, command('u2'), DAY_MS).state;
    const third = rollOver(second, command('u3', newIndex, 'u2'), DAY_MS).state;
    for (const state of [second, third]) {
      expect(rollOver(state, command('u2'), DAY_MS)).toEqual({ state, newIndex, rolledOver: true });
      expect(rollOver(state, command('rival'), DAY_MS)).toEqual({ state, newIndex, rolledOver: false });
    }
  });
});
