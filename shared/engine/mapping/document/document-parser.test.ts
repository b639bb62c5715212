import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { RecordingSink } from '../../testing/recording-sink.js';
import { compileMapping } from '../compile.js';

const TEXT = { type: 'text', fields: { keyword: { type: 'keyword', ignore_above: 256 } } };

function parse(json, source, settings = {}) {
  const mapping = compileMapping(json, Settings.decode(JSON.stringify(settings)));
  const [sink, additions] = [new RecordingSink(), mapping.newAdditions()];
  const stored = mapping.parse('1', Buffer.from(source), sink, additions).toString();
  return { sink, stored, added: additions.toJson()?.properties };
}

const refusal = (type, reason) =>
  expect.objectContaining({ status: 400, type, message: expect.stringContaining(reason) });

describe('dynamic mapping', () => {
  it.each([
    ['10', { type: 'long' }],
    ['10.0', { type: 'float' }],
    ['[null, [1e2]]', { type: 'float' }],
    ['9223372036854775807', { type: 'long' }],
    ['true', { type: 'boolean' }],
    ['"2020"', TEXT],
    ['"room 101"', TEXT],
    ['"2020-01-02T03:04:05Z"', { type: 'date' }],
    ['"2020/01/02"', { type: 'date', format: 'yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis' }],
    ['{}', { type: 'object' }],
    ['null', undefined],
    ['[]', undefined],
  ])('maps %s', (value, expected) => {
    expect(parse({}, `{"f":${value}}`).added?.f).toEqual(expected);
  });

  it('follows the options for detection', () => {
    const { added } = parse({ numeric_detection: true, date_detection: false }, '{"a":"1","b":"1.5","c":"2020-01-02"}');
    expect(added).toEqual({ a: { type: 'long' }, b: { type: 'float' }, c: TEXT });
  });

  it('takes the first template that matches', () => {
    const dynamic_templates = [
      { ids: { match: '*_id', unmatch: 'x*', mapping: { type: 'keyword' } } },
      { counts: { match_pattern: 'regex', match: 'n\\d+', match_mapping_type: 'long', mapping: { type: 'short' } } },
      { kept: { path_match: 'o.*', mapping: { type: '{dynamic_type}', meta: { from: '{name}' } } } },
    ];
    const { added, sink } = parse({ dynamic_templates }, '{"a_id":1.10,"x_id":1,"n1":1,"o":{"p":1.5}}');
    expect(added).toMatchObject({ a_id: { type: 'keyword' }, x_id: { type: 'long' }, n1: { type: 'short' } });
    expect(added.o.properties.p).toEqual({ type: 'float', meta: { from: 'p' } });
    expect(sink.values('a_id')).toEqual(['1.10']);
  });

  it('inherits `dynamic`', () => {
    const mapping = {
      dynamic: 'strict',
      properties: { off: { type: 'object', dynamic: false }, shut: { properties: {} } },
    };
    expect(parse(mapping, '{"off":{"a":{"b":1}},"off.c":2}').added).toBeUndefined();
    expect(() => parse(mapping, '{"shut":{"a":1}}')).toThrow(
      refusal('strict_dynamic_mapping_exception', 'of [a] within [shut]'),
    );
  });

  it('shows later documents what earlier ones added, unless those were refused', () => {
    const mapping = compileMapping({});
    const additions = mapping.newAdditions();
    const add = (source) => mapping.parse('1', Buffer.from(source), new RecordingSink(), additions);
    add('{"a":1}');
    expect(() => add('{"b":{"c":1},"a":"x"}')).toThrow('failed to parse field [a] of type [long]');
    add('{"b":true}');
    expect(additions.toJson()).toEqual({ properties: { a: { type: 'long' }, b: { type: 'boolean' } } });
    expect(mapping.field('a')).toBeUndefined();
  });

  it('keeps to the limits', () => {
    const limited = (source) => () =>
      parse({}, source, { 'index.mapping.total_fields.limit': '2', 'index.mapping.depth.limit': '2' });
    expect(limited('{"a":{"b":1}}')).not.toThrow();
    expect(limited('{"a":1,"b":"x"}')).toThrow(refusal('illegal_argument_exception', 'Limit of total fields [2]'));
    expect(limited('{"a.b.c":1}')).toThrow(refusal('illegal_argument_exception', 'Limit of mapping depth [2]'));
  });

  it('takes `__proto__` for a name like any other', () => {
    const { added, sink } = parse({}, '{"__proto__":{"constructor":1.0}}');
    expect(JSON.stringify(added)).toContain(
      '{"__proto__":{"type":"object","properties":{"constructor":{"type":"float"}}}}',
    );
    expect(sink.values('__proto__.constructor')).toEqual([1]);
  });
});

describe('documents', () => {
  it('flattens objects, arrays and dotted names alike', () => {
    expect(parse({}, '{"a":[{"b":1},{"b":[2,[3]]},null],"a.b":4}').sink.values('a.b')).toEqual([1, 2, 3, 4]);
  });

  it('gives multi-fields and copies the value as it was written', () => {
    const properties = {
      price: { type: 'double', copy_to: 'all.text', fields: { raw: { type: 'keyword' } } },
      'all.text': { type: 'keyword', copy_to: 'price' },
    };
    const { sink } = parse({ properties }, '{"price":1.50}');
    expect(['price', 'price.raw', 'all.text'].map((field) => sink.values(field))).toEqual([[1.5], ['1.50'], ['1.50']]);
  });

  it('skips an object that is not enabled', () => {
    expect(parse({ properties: { o: { enabled: false } } }, '{"o":[1,{"a":2}],"o.b":3}').added).toBeUndefined();
  });

  it('stores the source as it came, or as the mapping prunes it', () => {
    const source = '{ "a": 1.0, "b": 2 }';
    const stored = [{}, { excludes: ['b'] }, { enabled: false }].map((_source) => parse({ _source }, source).stored);
    expect(stored).toEqual([source, '{"a":1.0}', '']);
  });

  it.each([
    ['', 'document is empty'],
    ['{"a":', 'failed to parse'],
    ['[1]', 'failed to parse'],
    [Buffer.from('{"a":"é"}', 'latin1'), 'failed to parse'],
    ['{"":1}', 'failed to parse'],
    ['{"a..b":1}', 'failed to parse'],
    [`{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, 'failed to parse'],
    ['{"_id":"x"}', 'Field [_id] is a metadata field'],
    ['{"a":{"b":1},"a.b.c":1}', 'Existing mapping for [a.b] must be of type object but found [long]'],
    ['{"a":[{"b":1},2]}', 'object mapping for [a] tried to parse field [a] as object'],
  ])('refuses bad document %#', (source, reason) => {
    expect(() => parse({}, source)).toThrow(refusal('mapper_parsing_exception', reason));
  });
});
