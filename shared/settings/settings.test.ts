import { describe, expect, it } from 'vitest';
import { validateAllocationSettings } from './allocation-settings.js';
import { actionSettings, clusterSettingsRegistry } from './cluster-settings.js';
import { requiredFreeBytes, validateWatermarks } from './disk-settings.js';
import { flatten, nest, readSettings } from './flatten.js';
import { indexSettingsRegistry, replicaSettings } from './index-settings.js';
import { Settings } from './setting.js';
import { parseBytes, parseDurationMs } from './units.js';

const ofIndex = (json, current = Settings.EMPTY) => indexSettingsRegistry.apply(current, flatten({ index: json }));
const ofCluster = (json) => clusterSettingsRegistry.apply(Settings.EMPTY, flatten(json));
const watermarks = (json) => ofCluster({ 'cluster.routing.allocation.disk.watermark': json });

describe('units', () => {
  it('reads durations and sizes', () => {
    expect(['-1', '0', '250ms', '2M', '1d'].map((text) => parseDurationMs(text, 'x'))).toEqual([
      -1, 0, 250, 12e4, 864e5,
    ]);
    expect(['0', '7b', '1k', '1.5MB'].map((text) => parseBytes(text, 'x'))).toEqual([0, 7, 1024, 1_572_864]);
  });

  it.each(['', '5', '-5s', 'ms', '5 parsecs'])('refuses [%s], naming the setting', (text) => {
    expect(() => parseDurationMs(text, 'x')).toThrow('setting [x]');
    expect(() => parseBytes(text, 'x')).toThrow('setting [x]');
  });
});

describe('flattening', () => {
  it('keeps the spelling of numbers, lists and resets', () => {
    const flat = readSettings('{"a": {"b": 1.10, "c.d": [true, 2]}, "e": null}');
    expect(Object.fromEntries(flat)).toEqual({ 'a.b': '1.10', 'a.c.d': ['true', '2'], e: null });
  });

  it.each(['[]', '{"a": {"b": 1}, "a.b": 2}', '{"a": [{}]}'])('refuses %s', (json) => {
    expect(() => readSettings(json)).toThrow(expect.objectContaining({ status: 400 }));
  });

  it('nests again, where a name has both a value and children, and whatever it is called', () => {
    const values = new Map(Object.entries({ 'a.b.c': '2', 'a.b': '1', '__proto__.x': '3' }));
    expect(JSON.stringify(nest(values))).toBe('{"__proto__":{"x":"3"},"a":{"b":"1","b.c":"2"}}');
  });
});

describe('the registries', () => {
  it('have defaults that parse', () => {
    for (const registry of [indexSettingsRegistry, clusterSettingsRegistry]) {
      expect(registry.apply(Settings.EMPTY, registry.defaults()).values).toEqual(registry.defaults());
    }
  });

  it.each([
    [{ nope: 1 }, 'unknown setting [index.nope]'],
    [{ nope: null }, 'unknown setting [index.nope]'],
    [{ number_of_replicas: -1 }, 'must be >= 0'],
    [{ number_of_replicas: [1] }, 'not a list'],
    [{ 'translog.sync_interval': '1ms' }, 'must be >= [100ms]'],
    [{ 'unassigned.node_left.delayed_timeout': -1 }, 'must be >= [0ms]'],
    [{ hidden: 'yes' }, 'one of [true, false]'],
    [{ auto_expand_replicas: '3-1' }, 'auto_expand_replicas'],
    [{ 'routing.allocation.include': 'x' }, 'unknown setting'],
    [{ 'routing.allocation.exclude._ip': '10.0.0.1,node-2' }, 'invalid IP address [node-2] for [_ip]'],
  ])('refuse %j', (json, message) => {
    expect(() => ofIndex(json)).toThrow(message);
  });

  it('reset by wildcard, sparing fixed settings and those given anew', () => {
    const current = ofIndex({ number_of_shards: 2, priority: 3, 'routing.allocation.include.rack': 'r1' });
    const next = Settings.decode(ofIndex({ hidden: true, '*': null }, current).encode());
    expect(Object.fromEntries(next.values)).toEqual({ 'index.hidden': 'true', 'index.number_of_shards': '2' });
  });

  it('parse ranges and rules', () => {
    expect(ofIndex({ auto_expand_replicas: '1-4' }).get(replicaSettings.autoExpand)).toEqual({ min: 1, max: 4 });
    expect(ofCluster({ 'action.auto_create_index': '+a*, -*' }).get(actionSettings.autoCreateIndex)).toEqual([
      { pattern: 'a*', allow: true },
      { pattern: '*', allow: false },
    ]);
  });

  it.each([{ balance: { shard: 0, index: 0 } }, { 'awareness.force.zone': 'a' }])('refuse allocation by %j', (json) => {
    expect(() => validateAllocationSettings(ofCluster({ 'cluster.routing.allocation': json }))).toThrow('cluster.');
  });
});

describe('watermarks', () => {
  const TB = 1024 ** 4;

  it('are shares or sizes, and only the default is capped on a large disk', () => {
    expect(requiredFreeBytes(Settings.EMPTY, 'low', 1000)).toBe(150);
    expect(requiredFreeBytes(watermarks({ low: 0.5 }), 'low', 1000)).toBe(500);
    expect(requiredFreeBytes(watermarks({ low: '1kb' }), 'low', TB)).toBe(1024);
    expect(requiredFreeBytes(Settings.EMPTY, 'floodStage', 100 * TB)).toBe(100 * 1024 ** 3);
    expect(requiredFreeBytes(watermarks({ flood_stage: '95%' }), 'floodStage', 100 * TB)).toBe(5 * TB);
  });

  it('must be of one kind and in order', () => {
    validateWatermarks(watermarks({ low: '3gb', high: '2gb', flood_stage: '1gb' }));
    expect(() => validateWatermarks(watermarks({ low: '3gb' }))).toThrow('all percentages or all sizes');
    expect(() => validateWatermarks(watermarks({ low: '91%' }))).toThrow('must be reached before');
    expect(() => watermarks({ low: '101%' })).toThrow('between 0% and 100%');
  });
});
