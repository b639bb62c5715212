import { describe, expect, it } from 'vitest';
import { ClusterState, ClusterStateDiff, CopyState, IndexState, Node } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import { checkBlocks, checkDeletable } from './blocks.js';
import { applyDiff, diffStates } from './diff.js';
import { indexHealth } from './health.js';
import { resolveIndices, validateIndexName } from './names/index-names.js';
import { selectNodes } from './node-selector.js';
import { emptyState, withIndices } from './state.js';

const index = (name, settings = {}) => IndexState.create({ name, settings: JSON.stringify(settings) });
const hidden = { 'index.hidden': 'true' };
const indices = [index('logs-2'), index('logs-1'), index('shop'), index('secret', hidden), index('.own', hidden)];
const state = withIndices(emptyState('test'), indices);

describe('index names', () => {
  const resolve = (text, options = {}) =>
    resolveIndices(state, IndexSelector.create({ expressions: text.split(','), ...options })).map(({ name }) => name);

  it.each([
    ['_all', {}, 'logs-1,logs-2,shop'],
    ['shop,logs-*,shop', {}, 'shop,logs-1,logs-2'],
    ['*,-logs-1,-s*', {}, 'logs-2'],
    ['secret,.*', {}, 'secret,.own'],
    ['s*', { expandWildcards: ['all'] }, 'secret,shop'],
    ['s*', { expandWildcards: ['closed'] }, ''],
    ['gone,shop', { ignoreUnavailable: true }, 'shop'],
  ])('%s with %j selects [%s]', (text, options, expected) => {
    expect(resolve(text, options).join()).toBe(expected);
  });

  it('must exist, unless the request says otherwise', () => {
    expect(() => resolve('shop,-logs-1')).toThrow('no such index [-logs-1]');
    expect(() => resolve('x*', { allowNoIndices: false })).toThrow('no such index [x*]');
    expect(() => resolve('*', { expandWildcards: ['ajar'] })).toThrow('[ajar]');
  });

  it.each(['', 'Shop', '_x', '-x', 'a b', 'a/b', 'a:b', 'a#b', '..', '\ud800', 'é'.repeat(128)])(
    'refuse %j',
    (name) => {
      expect(() => validateIndexName(name)).toThrow(expect.objectContaining({ type: 'invalid_index_name_exception' }));
    },
  );
});

describe('a diff', () => {
  it('carries only what changed, and rebuilds the next state from the wire', () => {
    const previous = { ...state, stateUuid: 'one', nodes: new Map([['a', Node.create({ id: 'a' })]]) };
    const next = { ...withIndices(previous, [index('shop', hidden)]), stateUuid: 'two', nodes: new Map() };
    next.indices.delete('logs-1');
    const diff = ClusterStateDiff.decode(ClusterStateDiff.encode(diffStates(previous, next)).finish());
    expect([...diff.changed.indices.keys()]).toEqual(['shop']);
    expect(applyDiff(previous, diff)).toEqual(next);
    expect(() => applyDiff(next, diff)).toThrow('another state');
  });
});

describe('blocks', () => {
  it('invite a retry only when a full disk is the one cause', () => {
    const flood = { 'index.blocks.read_only_allow_delete': 'true' };
    const write = (settings) => () => checkBlocks(state, index('i', settings), 'write');
    expect(write(flood)).toThrow(expect.objectContaining({ status: 429 }));
    expect(write({ ...flood, 'index.blocks.write': 'true' })).toThrow(expect.objectContaining({ status: 403 }));
    checkBlocks(state, index('i', flood), 'read');
    checkDeletable(state, index('i', flood));
  });

  it('let a transient setting override a persistent one', () => {
    const blocked = { ...state, persistentSettings: '{"cluster.blocks.read_only":"true"}' };
    expect(() => checkDeletable(blocked, index('i'))).toThrow('FORBIDDEN/6/cluster read-only (api)');
    checkDeletable({ ...blocked, transientSettings: '{"cluster.blocks.read_only":"false"}' }, index('i'));
  });
});

describe('health', () => {
  const { UNASSIGNED, INITIALIZING, STARTED, RELOCATING } = CopyState;
  const healthOf = (inSync, ...copies) => indexHealth(IndexState.create({ shards: [{ inSync, copies }] }));

  it('is red only when data is missing, or a new primary is stuck', () => {
    expect(healthOf(['x'], { state: STARTED }, { state: UNASSIGNED }).status).toBe('yellow');
    expect(healthOf(['x'], { state: INITIALIZING }).status).toBe('red');
    expect(healthOf([], { state: INITIALIZING }).status).toBe('yellow');
    expect(healthOf([], { state: UNASSIGNED, unassigned: { allocationStatus: 'deciders_no' } }).status).toBe('red');
  });

  it('counts a moving copy once', () => {
    const health = healthOf(['x'], { state: RELOCATING }, { state: INITIALIZING, relocatingNodeId: 'a' });
    expect(health).toMatchObject({ status: 'green', activeShards: 1, relocatingShards: 1, initializingShards: 0 });
  });
});

describe('node filters', () => {
  const nodes = [
    { id: 'a', name: 'alpha', roles: ['master'], transportAddress: '10.0.0.1:9300' },
    { id: 'b', name: 'beta', roles: ['master', 'data'], attributes: new Map([['rack', 'r1']]) },
    { id: 'c', name: 'gamma', roles: ['coordinator'], transportAddress: '[::1]:9300' },
  ].map((node) => Node.create(node));
  const view = {
    state: ClusterState.create({ nodes: new Map(nodes.map((node) => [node.id, node])) }),
    localNode: nodes[2],
    leader: nodes[0],
  };

  it.each([
    [['_local', '_master'], 'ca'],
    [['b', 'al*'], 'ba'],
    [['10.0.*', '::1'], 'ac'],
    [['master:true', 'data:false'], 'a'],
    [['coordinating_only:true', 'rack:r*'], 'cb'],
    [[], 'abc'],
  ])('%j selects %s', (expressions, expected) => {
    expect(selectNodes(view, expressions).reduce((ids, { id }) => ids + id, '')).toBe(expected);
  });
});
