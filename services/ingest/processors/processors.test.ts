import { describe, expect, it } from 'vitest';
import { Catalog } from '../pipeline/catalog.js';
import { simulate } from '../workers/simulate.js';

const catalog = new Catalog({
  pipelines: new Map([
    ['inner', { definition: '{"processors":[{"set":{"field":"by","value":"{{_ingest.pipeline}}"}}]}' }],
  ]),
  scripts: new Map([['double', { lang: 'painless', source: 'ctx.n *= params.by' }]]),
});

function outcome(processors, source) {
  const documents = [
    { destination: { index: 'i' }, source: typeof source === 'string' ? source : JSON.stringify(source) },
  ];
  const definition = JSON.stringify({ processors: [processors].flat() });
  return simulate({ id: 'p', definition, documents, verbose: false, stateVersion: 0 }, catalog).documents[0];
}

/** The new source, or why there is none. */
function run(processors, source) {
  const { document, failure } = outcome(processors, source);
  return failure?.reason ?? JSON.parse(document.source);
}

describe('a processor of one value', () => {
  it.each([
    ['convert', { type: 'integer' }, ['-7', '0x1F'], [-7, 31]],
    ['convert', { type: 'auto' }, ['1.50', 'TRUE', '12345678901', 'x', 2], [1.5, true, 12345678901, 'x', 2]],
    ['convert', { type: 'string' }, 12, '12'],
    ['gsub', { pattern: '(\\d+)-(?<b>\\d+)', replacement: '${b}\\$$1' }, '1-2 3-4', '2$1 4$3'],
    ['gsub', { pattern: '(?i)\\Qa.\\E\\h++', replacement: '' }, 'A. ab a.\t', 'ab '],
    ['gsub', { pattern: '^a', replacement: '' }, 'a\na', '\na'],
    ['gsub', { pattern: '(?m)^a', replacement: '' }, 'a\na', '\n'],
    ['gsub', { pattern: '(?s)a.b', replacement: 'c' }, 'a\nb', 'c'],
    ['gsub', { pattern: '\\p{Punct}', replacement: '_' }, 'a-b.c', 'a_b_c'],
    ['split', { separator: '(,)' }, ',a,,b,,', ['', 'a', '', 'b']],
    ['split', { separator: ',', preserve_trailing: true }, 'a,,', ['a', '', '']],
    ['split', { separator: '' }, 'a😀b', ['a', '😀', 'b']],
    ['join', { separator: '-' }, [1, 'a', true], '1-a-true'],
    ['sort', { order: 'desc' }, [9, 10, 1.5], [10, 9, 1.5]],
    ['trim', {}, [' a ', 'b\n'], ['a', 'b']],
    ['bytes', {}, '1.5KB', 1536],
    ['urldecode', {}, 'a+b%C3%A9', 'a bé'],
    ['html_strip', {}, '<p>this <title>is</title> a <b>test</b>', '\nthis \nis\n a test'],
    ['json', {}, '{"a":[1]}', { a: [1] }],
    ['foreach', { processor: { uppercase: { field: '_ingest._key' } } }, { a: 1 }, { A: 1 }],
    [
      'foreach',
      { processor: { foreach: { field: '_ingest._value', processor: { trim: { field: '_ingest._value' } } } } },
      [[' a'], ['b ']],
      [['a'], ['b']],
    ],
    ['foreach', { processor: { append: { field: 'v', value: 'more' } } }, [1], [1]],
  ])('%s %j', (type, options, given, expected) => {
    expect(run({ [type]: { field: 'v', ...options } }, { v: given })).toEqual({ v: expected });
  });

  it.each([
    ['convert', { type: 'integer' }, '2147483648', 'unable to convert [2147483648] to integer'],
    ['convert', { type: 'float' }, '', 'unable to convert [] to float'],
    ['trim', {}, 1, 'field [v] of type [java.lang.Integer] cannot be cast to [java.lang.String]'],
    ['trim', {}, null, 'field [v] is null, cannot process it.'],
    ['trim', {}, undefined, 'field [v] not present as part of path [v]'],
    ['urldecode', {}, '100%', 'Could not URL-decode'],
    ['sort', {}, [1, 'a'], 'cannot be sorted together'],
    ['csv', { target_fields: ['a'] }, '"a', 'Unmatched quote'],
    ['csv', { target_fields: ['a'] }, 'a"b', 'Illegal character inside unquoted field at 1'],
    ['date', { formats: ['dd/MMM/yyyy Z'] }, '30/Feb/2020 +0000', 'unable to parse date'],
  ])('%s %j refuses %j', (type, options, given, reason) => {
    expect(run({ [type]: { field: 'v', ...options } }, { v: given })).toContain(reason);
  });
});

describe('a processor that parses a text', () => {
  const LOG = '2001:db8::1 - bob [10/Aug/2018:09:45:56 +0200] "GET /a?b HTTP/1.1" 200 - "-" "a \\"b\\""';
  it.each([
    [
      'grok',
      { patterns: ['%{COMBINEDAPACHELOG}'] },
      LOG,
      {
        clientip: '2001:db8::1',
        ident: '-',
        auth: 'bob',
        timestamp: '10/Aug/2018:09:45:56 +0200',
        verb: 'GET',
        request: '/a?b',
        httpversion: '1.1',
        response: '200',
        referrer: '"-"',
        agent: '"a \\"b\\""',
      },
    ],
    [
      'grok',
      { patterns: ['%{SYSLOGLINE}'] },
      'Mar  7 04:02:16 web-1 sshd[42]: hi',
      { timestamp: 'Mar  7 04:02:16', logsource: 'web-1', program: 'sshd', pid: '42', message: 'hi' },
    ],
    [
      'grok',
      { patterns: ['%{TIMESTAMP_ISO8601:t} %{LOGLEVEL:l} %{URI:u}'] },
      '2020-12-31T23:59:59.5+01:00 WARNING http://a.b/c?d',
      { t: '2020-12-31T23:59:59.5+01:00', l: 'WARNING', u: 'http://a.b/c?d' },
    ],
    [
      'grok',
      { patterns: ['^x%{INT:n:int}', '(?<a.b>(?>\\w+))=\\k<a.b> %{INT:n:int}'] },
      'q=q 5',
      { a: { b: 'q' }, n: 5 },
    ],
    [
      'dissect',
      { pattern: '[%{a->} %{} %{+b/2} %{+b/1}] %{*k}=%{&k}', append_separator: '.' },
      '[x   y 1 2] c.d=e f',
      { a: 'x', b: '2.1', c: { d: 'e f' } },
    ],
    ['csv', { target_fields: ['a', 'b', 'c', 'd'], empty_value: 0 }, '"x,""y""",,z', { a: 'x,"y"', b: 0, c: 'z' }],
    [
      'kv',
      {
        field_split: '&',
        value_split: '=',
        target_field: 't',
        exclude_keys: ['c'],
        trim_key: ' ',
        strip_brackets: true,
      },
      'a=1& a=[2]&b=x=y&c=',
      { t: { a: ['1', '2'], b: 'x=y' } },
    ],
    [
      'user_agent',
      { properties: ['name', 'device'] },
      'who knows',
      { user_agent: { name: 'Other', device: { name: 'Other' } } },
    ],
  ])('%s %j', (type, options, v, expected) => {
    expect(run({ [type]: { field: 'v', ...options } }, { v })).toEqual({ v, ...expected });
  });

  it.each(['::', '::1', '1::', 'fe80::1%eth0', '1:2:3:4:5:6:7:8', '1:2::7:8', '::ffff:10.0.0.1', '10.0.0.255'])(
    'finds all of the address %s',
    (v) => {
      expect(run({ grok: { field: 'v', patterns: ['%{IP:ip}'] } }, { v }).ip).toBe(v);
    },
  );

  it.each([
    [{ formats: ['dd/MMM/yyyy:HH:mm:ss Z'] }, '10/Aug/2018:09:45:56 -0330', '2018-08-10T13:15:56.000Z'],
    [{ formats: ['UNIX', 'ISO8601'], timezone: '{{zone}}' }, '2020-06-01T12:00', '2020-06-01T12:00:00.000+02:00'],
    [{ formats: ['UNIX'] }, 1.5, '1970-01-01T00:00:01.500Z'],
    [
      { formats: ['MMM d HH:mm:ss'], output_format: 'yyyy-MM-dd' },
      'Mar 7 04:02:16',
      `${new Date().getUTCFullYear()}-03-07`,
    ],
    [{ formats: ['EEEE, d. MMMM yyyy'], locale: 'de' }, 'Montag, 2. März 2020', '2020-03-02T00:00:00.000Z'],
    [{ formats: ['YYYY-ww'], locale: 'en-US' }, '2021-01', '2020-12-27T00:00:00.000Z'],
    [
      { formats: ['ISO8601'], output_format: 'strict_date_optional_time_nanos' },
      '2020-01-01T00:00:00.123456Z',
      '2020-01-01T00:00:00.123456Z',
    ],
  ])('date %j', (options, v, expected) => {
    expect(run({ date: { field: 'v', ...options } }, { v, zone: 'Europe/Paris' })['@timestamp']).toBe(expected);
  });
});

describe('a pipeline', () => {
  it('keeps the spelling of numbers, through scripts too', () => {
    const processors = [
      { script: { id: 'double', params: { by: 2 } } },
      { convert: { field: 'f', type: 'float' } },
      { convert: { field: 'l', type: 'long' } },
    ];
    const { document } = outcome(
      processors,
      '{"a":10.0,"b":9223372036854775807,"c":1.10,"n":2,"f":"3","l":"-9007199254740993"}',
    );
    expect(document.source).toBe('{"a":10.0,"b":9223372036854775807,"c":1.10,"n":4,"f":3.0,"l":-9007199254740993}');
  });

  it('takes __proto__ and constructor for names like any other', () => {
    const processors = [
      { kv: { field: 'v', field_split: ' ', value_split: '=' } },
      { set: { field: 'copy', copy_from: '__proto__' } },
      { remove: { field: 'v' } },
    ];
    const { document } = outcome(processors, { v: '__proto__.x=1 constructor=2' });
    expect(document.source).toBe('{"__proto__":{"x":"1"},"constructor":"2","copy":{"x":"1"}}');
    expect({}.x).toBeUndefined();
  });

  it('moves, expands and appends', () => {
    const processors = [
      { rename: { field: 'a', target_field: 'a.b' } },
      { dot_expander: { field: '*' } },
      { append: { field: 'a.b', value: [2, '{{_index}}'], allow_duplicates: false } },
      { rename: { field: 'list.0', target_field: 'n.deep', ignore_failure: true } },
      { pipeline: { name: 'inner' } },
    ];
    expect(run(processors, { a: 1, 'a.b': 2, n: 0, list: [1, 2] })).toEqual({
      a: { b: [1, 2, 'i'] },
      n: 0,
      list: [1, 2],
      by: 'inner',
    });
  });

  it('describes a failure to its handler, and goes on', () => {
    const value =
      '{{_ingest.on_failure_processor_type}} {{_ingest.on_failure_processor_tag}} {{_ingest.on_failure_message}}';
    const processors = [
      { fail: { message: 'no {{a}}', tag: 't', on_failure: [{ set: { field: 'why', value } }] } },
      { set: { field: 'after', value: '{{_ingest.on_failure_message}}' } },
    ];
    expect(run(processors, { a: 1 })).toEqual({ a: 1, why: 'fail t no 1', after: '' });
  });

  it('lets a script move the document, and no condition change it', () => {
    const { document } = outcome({ script: "ctx._index += '-x'; ctx._id = 5" }, {});
    expect(document).toMatchObject({ destination: { index: 'i-x', id: '5' }, source: '{}' });
    expect(outcome({ drop: { if: 'ctx.a = 1; true' } }, {}).failure.causedBy.type).toBe(
      'unsupported_operation_exception',
    );
  });

  it.each([
    [{ geoip: {} }, 'No processor type exists with name [geoip]'],
    [
      { trim: { field: 'a', fields: 'b' } },
      "processor [trim] doesn't support one or more provided configuration parameters [fields]",
    ],
    [{ grok: { field: 'a', patterns: ['%{A}'], pattern_definitions: { A: '%{B}', B: '%{A}' } } }, 'circular reference'],
    [{ grok: { field: 'a', patterns: ['%{NONE}'] } }, 'Unable to find pattern [NONE]'],
    [{ gsub: { field: 'a', pattern: '(', replacement: '' } }, '[pattern]'],
    [{ dissect: { field: 'a', pattern: 'bad' } }, 'Unable to parse pattern'],
    [{ date: { field: 'a', formats: ['ISO8601'], timezone: 'Mars' } }, '[timezone] Unknown time-zone'],
    [{ drop: { if: 'doc.a' } }, 'compile error'],
  ])('is refused with %j', (processor, reason) => {
    expect(() => outcome(processor, {})).toThrow(reason);
  });
});
