import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { readRows } from './formats.js';
import { Input } from './input.js';
import { readJsonArray } from './json/array.js';
import { parseLoadOptions } from './options.js';
import { describePlace, ROW_LENGTH_MAX } from './row.js';

const folder = mkdtempSync(join(tmpdir(), 'pleiad-load-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(name, content, flags = [], fields = {}) {
  const path = join(folder, name);
  writeFileSync(path, content);
  const options = parseLoadOptions(['stars', path, ...flags], {});
  const input = await Input.open(path, new AbortController().signal);
  const notes = [];
  const rows = [];
  const fieldTypes = new Map(Object.entries(fields));
  try {
    for await (const row of readRows(input.text(options.encoding), options, fieldTypes, (note) => notes.push(note)))
      rows.push(row);
  } finally {
    input.close();
  }
  return {
    rows,
    notes: notes.join('\n'),
    sources: rows.flatMap((row) => row.source ?? []),
    refusals: rows.flatMap((row) => (row.refusal ? `${describePlace(row)}: ${row.refusal}` : [])),
  };
}

const SAVINGS = [
  ['as it is', (text) => text],
  ['with a byte order mark', (text) => `\ufeff${text}`],
  ['with Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['with old Mac line ends', (text) => text.replaceAll('\n', '\r')],
  ['with mixed line ends', (text) => text.replace('\n', '\r\n')],
  ['with blank lines', (text) => `\n${text.replaceAll('\n', '\n  \n')}\n`],
  ['without a last line end', (text) => text.trimEnd()],
  ['gzipped', (text) => gzipSync(text)],
];

describe('a table', () => {
  const CLEAN = 'name,magnitude,years,visible,seen\nAlcyone,2.87,1440,true,2024-01-02\nÉlectra,-4,12400,false,\n';
  const SOURCES = [
    '{"name":"Alcyone","magnitude":2.87,"years":1440,"visible":true,"seen":"2024-01-02"}',
    '{"name":"Électra","magnitude":-4.0,"years":12400,"visible":false}',
  ];
  const semicolons = (text) => text.replaceAll(',', ';');
  const column = async (values, ...rest) =>
    read('a.csv', `k;v\n${values.map((value) => `x;${value}\n`).join('')}`, ...rest);
  const valuesOf = ({ sources }) => sources.map((source) => source.slice('{"k":"x","v":'.length, -1));

  it.each([
    ...SAVINGS,
    ['with semicolons', semicolons],
    ['with tabs', (text) => text.replaceAll(',', '\t')],
    ['with bars', (text) => text.replaceAll(',', '|')],
    ["with Excel's hint", (text) => `sep=;\n${semicolons(text)}`],
    ['below a title', (text) => `Stars,,,,\n,,,,\n${text}`],
    ['with semicolons, below a title with a comma', (text) => `Stars, by name\n\n${semicolons(text)}`],
    ['below details of the export', (text) => `# Exported: 2024-05-01\n# By: me\n${text}`],
    ['below names of groups', (text) => `Star,Light,,,\n${text}`],
    ['with rows of bare delimiters', (text) => `${text.replace('\nÉ', '\n,,,,\nÉ')},,,,\n`],
    ['with an empty last column', (text) => text.replaceAll('\n', ',\n')],
    ['with an empty first column', (text) => text.replace(/^(?=.)/gm, ',')],
    ['with spaces around cells', (text) => text.replaceAll(',', ' , ')],
    ['with every cell quoted', (text) => text.replace(/[^,\n]+/g, '"$&"')],
    ['with booleans in capitals', (text) => text.replace('true', 'TRUE').replace('false', 'False')],
    ['with a typographic minus', (text) => text.replace('-4', '−4')],
    ['with commas between thousands', (text) => text.replace('1440', '"1,440"').replace('12400', '"12,400"')],
    ['in German', (text) => semicolons(text).replace('2.87', '2,87').replace('1440', '1.440')],
    ['in French', (text) => semicolons(text).replace('2.87', '2,87').replace('1440', '1\u202f440')],
    ['with a placeholder', (text) => text.replace('false,', 'false,N/A')],
    ['with totals', (text) => `${text}Total,,13840,,\n`],
    ['with its names repeated', (text) => text.replace('\nÉ', `\n${text.split('\n')[0]}\nÉ`)],
  ])('gives the same documents %s', async (_, save) => {
    expect(await read('a.csv', save(CLEAN))).toMatchObject({ sources: SOURCES, refusals: [] });
  });

  it.each([
    ['utf-16le', Buffer.from('\ufeffa\tb\r\né\t€\r\n', 'utf16le')],
    ['windows-1252', Buffer.from('a;b\r\n\xe9;\x80\r\n', 'latin1')],
  ])('in %s is read once that is named', async (encoding, bytes) => {
    await expect(read('a.txt', bytes)).rejects.toThrow(/not utf-8 text.* --encoding/);
    expect((await read('a.txt', bytes, ['--encoding', encoding])).sources).toEqual(['{"a":"é","b":"€"}']);
  });

  it('reports the rows that it leaves out', async () => {
    const { notes } = await read('a.csv', `Stars,,,,\n${CLEAN}Total,,13840,,\n`);
    expect(notes).toMatch(/line 1: left out \[Stars\][^]*line 5: left out the totals/);
  });

  it('keeps a row that is only called Total', async () => {
    expect((await read('a.csv', 'firm,wells\nShell,7\nTotal,9\n')).sources[1]).toBe('{"firm":"Total","wells":9}');
  });

  it('refuses rows by their first line, and keeps the others', async () => {
    const lines = [
      'a,n',
      '"two',
      'lines",1',
      '',
      'short',
      'x,2,long',
      '5" disk,3',
      'y,many',
      '"stray,4',
      '"z",5',
      'w,6',
    ];
    const { sources, refusals } = await read('a.csv', lines.join('\r\n'));
    expect(sources).toEqual(['{"a":"two\\nlines","n":1}', '{"a":"5\\" disk","n":3}', '{"a":"w","n":6}']);
    expect(refusals).toEqual([
      'line 5: the row that begins with [short] has 1 of the 2 columns',
      'line 6: [long] is in column 3, which has no name',
      expect.stringMatching(/^line 8: \[many\] in column \[n\] is not of type integer/),
      expect.stringMatching(/^line 9: a stray quote joins lines 9 to 10/),
    ]);
  });

  it.each([
    [
      ['01234', '12345'],
      ['"01234"', '"12345"'],
    ],
    [
      ['+4930123456', '5'],
      ['"+4930123456"', '"5"'],
    ],
    [
      ['9007199254740993', '1'],
      ['9007199254740993', '1'],
    ],
    [
      ['12345678901234567890', '1'],
      ['"12345678901234567890"', '"1"'],
    ],
    [
      ['1', '.5', '2E+03'],
      ['1.0', '0.5', '2E+03'],
    ],
    [
      ['1', '2', '3', '4a', '4b'],
      ['"1"', '"2"', '"3"', '"4a"', '"4b"'],
    ],
    [
      ['NA', 'DE'],
      ['"NA"', '"DE"'],
    ],
  ])('reads the column %j as %j', async (cells, values) => {
    expect(valuesOf(await column(cells))).toEqual(values);
  });

  it('takes types from the index, and before that from flags', async () => {
    expect(valuesOf(await column(['1.50'], [], { v: 'keyword' }))).toEqual(['"1.50"']);
    const integers = await column(['007', '12.0', '1.5'], [], { v: 'long' });
    expect([valuesOf(integers), integers.refusals]).toEqual([
      ['7', '12'],
      ['line 4: [1.5] in column [v] is not of type integer'],
    ]);
    expect(valuesOf(await column(['1'], ['--type', 'v=decimal'], { v: 'keyword' }))).toEqual(['1.0']);
  });

  it('refuses a late value that its column would change', async () => {
    const { sources, refusals } = await read('a.csv', `k,v\n${`${'x'.repeat(1000)},1\n`.repeat(1100)}y,1.5\nz,007\n`);
    expect(sources).toHaveLength(1100);
    expect(refusals.join()).toMatch(/^line 1102: \[1.5\].*line 1103: \[007\]/);
  });

  it('does not guess what 1.234 or 01/02/2024 is', async () => {
    await expect(column(['1.234'])).rejects.toThrow(/line 2: \[1.234\] .* --decimal-mark/);
    expect(valuesOf(await column(['1.234'], ['--decimal-mark', ',']))).toEqual(['1234']);
    expect((await column(['01/02/2024'])).notes).toContain('line 2: [01/02/2024] is no ISO date');
  });

  it.each([
    ['name\nAlcyone\n"Maia, M"\n', [], ['{"name":"Alcyone"}', '{"name":"Maia, M"}']],
    ['Maia,4\n', ['--columns', 'a,b'], ['{"a":"Maia","b":4}']],
    ['a,b\nx,y\nc,d\nz,1\n', ['--header-line', '3'], ['{"c":"z","d":1}']],
    ['a\tb\n"x\ty\n', ['--no-quotes'], ['{"a":"\\"x","b":"y"}']],
    [',a,b\n0,x,y\n', [], ['{"column_1":0,"a":"x","b":"y"}']],
    ['land,2023,2024\nFiji,1,2\n', [], ['{"land":"Fiji","2023":1,"2024":2}']],
    ['__proto__,"a ""b"""\nx,y\n', [], ['{"__proto__":"x","a \\"b\\"":"y"}']],
  ])('reads %j with %j', async (text, flags, sources) => {
    expect(await read('a.csv', text, flags)).toMatchObject({ sources, refusals: [] });
  });

  it("points out what may be a spreadsheet's numbers for dates", async () => {
    const { notes } = await read('a.csv', 'salary,hired on\n45000,45293\n');
    expect(notes).toMatch(/^line 2: \[45293\] in column \[hired on\] is sent as a number/);
  });

  it('takes no row of a single column for a title', async () => {
    const { sources, refusals } = await read('a.csv', 'name\nMaia\nPleione, B\nMerope\nAtlas, B\nCelaeno\n');
    expect(sources).toEqual(['{"name":"Maia"}', '{"name":"Merope"}', '{"name":"Celaeno"}']);
    expect(refusals).toEqual([3, 5].map((line) => `line ${line}: [B] is in column 2, which has no name`));
  });

  it('takes ids from a column', async () => {
    expect((await read('a.csv', '_id,a\n007,x\n,y\n')).rows).toEqual([
      { line: 2, id: '007', source: '{"a":"x"}' },
      { line: 3, refusal: 'the id column [_id] is empty' },
    ]);
  });
});

describe('JSON', () => {
  const SOURCES = ['{"name":"Électra","mass":5.0}', '{"id":9007199254740993,"in":[{"a":"]}"}]}'];

  describe.each([
    ['a.ndjson', `${SOURCES.join('\n')}\n`],
    ['a.json', `${SOURCES.join('\n')}\n`],
    ['a.JSON', `[\n${SOURCES.join(',\n')},\n]\n`],
    ['a.jsonl', `[${SOURCES.join()}]\n`],
  ])('in %s as %j', (name, text) => {
    it.each(SAVINGS)('is sent as written when saved %s', async (_, save) => {
      expect(await read(name, save(text))).toMatchObject({ sources: SOURCES, refusals: [] });
    });
  });

  it('may be a series of indented objects', async () => {
    expect((await read('a', '{\n  "a": 1\n}\n{\n  "a": 2\n}\n')).sources).toEqual(['{ "a": 1 }', '{ "a": 2 }']);
  });

  it('is cut into the same items wherever its pieces end', async () => {
    const text = fc.string({ unit: 'binary' });
    const items = fc.array(fc.dictionary(text, fc.jsonValue({ stringUnit: 'binary', maxDepth: 2 }), { maxKeys: 3 }));
    const escape = (json) =>
      json.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const property = fc.asyncProperty(
      items,
      fc.integer({ min: 1, max: 40 }),
      fc.boolean(),
      async (objects, size, isEscaped) => {
        const sources = objects.map((object) => JSON.stringify(object)).map(isEscaped ? escape : String);
        const pieces = `[${sources.join(',\n')}]`.match(new RegExp(`[^]{1,${size}}`, 'gu'));
        const rows = [];
        for await (const row of readJsonArray(pieces, undefined)) rows.push(row);
        expect(rows).toEqual(sources.map((source, i) => ({ line: i + 1, item: i + 1, source })));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('refuses rows by line', async () => {
    expect((await read('a.ndjson', '{"a":1,\n\n[1]\n{"a":2}\n')).refusals).toEqual([
      expect.stringMatching(/^line 1: not valid JSON/),
      'line 3: a document must be a JSON object',
    ]);
    expect((await read('a.json', '[{}, 7,\n{"a" 1}, {}]')).refusals).toEqual([
      'line 1, item 2: a document must be a JSON object',
      expect.stringMatching(/^line 2, item 3: not valid JSON/),
    ]);
  });

  it('takes ids from a field', async () => {
    expect((await read('a.ndjson', '{"_id":9007199254740993,"a":1.0}\n{"a":2}', ['--id', '_id'])).rows).toEqual([
      { line: 1, id: '9007199254740993', source: '{"a":1.0}' },
      { line: 2, refusal: 'the id field [_id] holds no string or number' },
    ]);
  });
});

it.each([
  ['a.csv', 'Maia,3.87\nMerope,4.18\n', [], "line 1 has [3.87] where a column's name should be"],
  ['a.csv', 'a,b,a\nx,y,z\n', [], 'line 1 names two columns [a]'],
  ['a.csv', 'Made by,me\na,b,c\nx,y,z\n', [], 'line 1 has no name for column 3'],
  ['a.csv', 'a,b\nx,y\n"x,y\nx,y\n', [], 'line 3: a quote is never closed'],
  ['a.csv', 'a,b\nx,y\n', ['--id', 'c'], 'there is no column [c], only [a, b]'],
  ['a.csv', Buffer.from('a,b\nx,y\n\xe9,z\n', 'latin1'), [], 'not utf-8 text, at or after line 3'],
  ['a.csv.gz', gzipSync('a,b\nx,y\n').subarray(0, -6), [], 'the gzip file is damaged or cut short'],
  ['a.xlsx', 'PK', [], 'export or unpack it as CSV or JSON'],
  ['a.json', '[{"a":1},\n{"a":', [], 'the file ends inside the item that begins on line 2'],
  ['a.json', '[{"a":1},\n', [], 'the file ends inside the array'],
  ['a.json', '[{"a":1},\n{"a":NaN}]', [], 'line 2 is not valid JSON: Unexpected "N"'],
  ['a.json', '{"index":{"_id":"1"}}\n{"a":1}\n', [], 'line 1 is an action of a bulk file'],
  ['a.json', '{"a":1}\n', ['--delimiter', ';'], '--delimiter is for CSV and TSV'],
])('stops at case %#, a file %s that it cannot read on', async (name, content, flags, message) => {
  await expect(read(name, content, flags)).rejects.toThrow(message);
});

it('stops at a line without end', async () => {
  await expect(read('a.ndjson', `{}\n${'x'.repeat(ROW_LENGTH_MAX + 1)}`)).rejects.toThrow(
    'line 2: the row is longer than',
  );
});
