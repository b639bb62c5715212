import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { compileMapping } from './compile.js';
import { mergeMappings } from './merge.js';

const put = (current, update) => mergeMappings(current, update, Settings.EMPTY, 'put');
const withField = (f) => ({ properties: { f } });

describe('a new mapping', () => {
  it('is spelled one way', () => {
    const given = {
      dynamic: false,
      _source: { enabled: true },
      properties: {
        z: { type: 'text', store: 'false', copy_to: 'a.c', fielddata: false },
        'a.b': { type: 'ip' },
        a: { properties: [] },
      },
    };
    const spelled = put({}, given);
    expect(JSON.stringify(spelled)).toBe(
      '{"dynamic":"false","properties":{"a":{"properties":{"b":{"type":"ip"}}},"z":{"type":"text","copy_to":["a.c"]}}}',
    );
    expect(compileMapping(spelled).toJson()).toEqual(spelled);
    expect(put({}, {})).toEqual({});
  });

  it('finds fields by name and by pattern', () => {
    const mapping = compileMapping(withField({ type: 'text', fields: { raw: { type: 'keyword' } } }));
    const names = (pattern) => mapping.fieldsMatching(pattern).map((field) => field.name);
    expect(['*', 'f.*', '_id', 'g'].map(names)).toEqual([['f', 'f.raw'], ['f.raw'], ['_id'], []]);
    expect(mapping.field('_seq_no').numbers.kind).toBe('integer');
  });

  it.each([
    [withField({ type: 'nest' }), 'No handler for type [nest] declared on field [f]'],
    [withField({ store: true }), 'No type specified for field [f]'],
    [withField({}), 'No type specified for field [f]'],
    [withField({ type: 'text', index_options: 'docs', position_increment_gap: 5 }), 'without positions enabled'],
    [withField({ type: 'long', analyzer: 'simple' }), 'unknown parameter [analyzer] on mapper [f] of type [long]'],
    [
      withField({ type: 'text', fielddata_frequency_filter: { min: 1 } }),
      'unsupported parameter [fielddata_frequency_filter]',
    ],
    [withField({ type: 'text', analyzer: 'klingon' }), 'analyzer [klingon] has not been configured'],
    [withField({ type: 'date', format: 'bb' }), 'Invalid format: [bb]'],
    [withField({ type: 'byte', null_value: 300 }), 'Error parsing [null_value] on field [f]'],
    [withField({ type: 'scaled_float' }), 'requires a positive [scaling_factor]'],
    [withField({ type: 'long', copy_to: 'f.x' }), 'may not be used to copy to a multi-field'],
    [{ properties: { _id: { type: 'keyword' } } }, '[_id] is a metadata field'],
    [{ properties: { '': { type: 'keyword' } } }, 'cannot be an empty string'],
    [{ properties: { ['a.'.repeat(20) + 'a']: { type: 'long' } } }, 'Limit of mapping depth [20]'],
    [{ properties: { ['a.'.repeat(5000) + 'a']: { type: 'long' } } }, 'nested deeper'],
    [{ dynamic_templates: [{ t: { match: '*' } }] }, '[t] requires [mapping]'],
    [{ tweet: {} }, 'Root mapping definition has unsupported parameters:  [tweet : {}]'],
    [{ _doc: {} }, 'Types cannot be provided in put mapping requests'],
  ])('is refused if it is bad mapping %#', (mapping, reason) => {
    expect(() => put({}, mapping)).toThrow(
      expect.objectContaining({ status: 400, message: expect.stringContaining(reason) }),
    );
  });
});

describe('an update', () => {
  const current = {
    _meta: { v: 1 },
    ...withField({ type: 'keyword', ignore_above: 5, fields: { a: { type: 'text' } } }),
  };

  it('adds fields, replaces what may change and leaves the rest', () => {
    const update = { properties: { f: { type: 'keyword', fields: { b: { type: 'long' } } }, g: { type: 'ip' } } };
    expect(put(current, update)).toEqual({
      _meta: { v: 1 },
      properties: { f: { type: 'keyword', fields: { a: { type: 'text' }, b: { type: 'long' } } }, g: { type: 'ip' } },
    });
  });

  it.each([
    [withField({ type: 'long' }), 'mapper [f] cannot be changed from type [keyword] to [long]'],
    [withField({ type: 'keyword', store: true }), 'Cannot update parameter [store] from [false] to [true]'],
    [withField({ properties: {} }), "can't merge a non object mapping [f] with an object mapping"],
    [{ _source: { enabled: false } }, 'Cannot update parameter [_source.enabled] from [true] to [false]'],
  ])('may not be %j', (update, reason) => {
    const refusal = { type: 'illegal_argument_exception', message: expect.stringContaining(reason) };
    expect(() => put(current, update)).toThrow(expect.objectContaining(refusal));
  });

  it('that is dynamic yields to the field that came first', () => {
    const update = { properties: { f: { type: 'long' }, g: { type: 'long' } } };
    const { properties } = mergeMappings(current, update, Settings.EMPTY, 'dynamic');
    expect(properties).toEqual({ ...current.properties, g: { type: 'long' } });
  });

  it('is held to the limit on fields, which a stored mapping is not', () => {
    const settings = Settings.decode('{"index.mapping.total_fields.limit":"1"}');
    expect(compileMapping(current, settings).field('f.a').type).toBe('text');
    expect(() => mergeMappings(current, {}, settings, 'put')).toThrow('Limit of total fields [1] has been exceeded');
  });
});
