import { expect, it, vi } from 'vitest';
import { Random } from '../../../../test/bench/random.js';
import { BatchAnalyzer } from '../../indexing/batch-analyzer.js';
import { buildSegment } from '../../indexing/build-segment.js';
import { testWorkspace } from '../../testing/memory-files.js';
import { compileMapping } from '../compile.js';
import { WINDOW_BYTES } from './json-cursor.js';

const random = new Random(1);
const times = (count, draw) => Array.from({ length: count }, draw);

const properties = {
  '@timestamp': { type: 'date' },
  text: {
    type: 'text',
    fields: { raw: { type: 'keyword', ignore_above: 20 }, stems: { type: 'text', analyzer: 'english' } },
  },
  tag: { type: 'keyword', null_value: 'none', store: true },
  long: { type: 'long' },
  real: { type: 'double', ignore_malformed: true },
  ip: { type: 'ip', ignore_malformed: true },
  flag: { type: 'boolean' },
  kind: { type: 'constant_keyword', value: 'log' },
  copied: { type: 'keyword', copy_to: 'text' },
  point: { type: 'geo_point' },
  user: { properties: { name: { type: 'keyword' }, age: { type: 'short' } } },
  parts: { type: 'nested', properties: { name: { type: 'keyword' } } },
  off: { type: 'object', enabled: false },
};

const PIECES = [
  'a',
  'Word ',
  "don't",
  '3.14',
  ' ',
  '_',
  '\\"',
  '\\\\',
  '\\n',
  '\\t',
  '\\r',
  '\\/',
  'sixteen-or-more ...',
];
const RARE_PIECES = ['é', '日', '😀', '\\u0041', '\\ud83d', '\\b', '\ufffd', '\x7f'];
const NUMBERS = ['0', '-0', '7', '-12', '1.10', '0.228', '-0.0', '1e3', '2E-2', '1e+1', '0.30000000000000004'];
const RARE_NUMBERS = ['123456789012345', '1234567890123456', '9007199254740993', '1e400', '0.0000001', '"5"', '"x"'];

const mostly = (usual, rare) => random.pick(random.fraction() < 0.9 ? usual : rare);
const string = () => `"${times(random.between(0, 12), () => mostly(PIECES, RARE_PIECES)).join('')}"`;
const number = () => mostly(NUMBERS, RARE_NUMBERS);
const space = () => mostly([''], [' ', '\t', '\r\n']);
const spaced = (parts) => parts.map((part) => space() + part + space()).join(',');
const user = () => object(1, { name: string, age: number });

const VALUES = {
  '@timestamp': () => mostly(['"2025-01-01T00:00:02.248Z"', '1735689600000'], ['"soon"', '1.5']),
  text: string,
  tag: () => mostly([string], [number, () => 'true'])(),
  long: number,
  real: number,
  ip: () => mostly(['"10.0.0.1"', '"::1"'], ['"10.0.0"']),
  flag: () => random.pick(['true', 'false', '"true"']),
  user,
  'user.name': string,
};
const RARE_VALUES = {
  copied: string,
  point: () => '[1,2]',
  parts: user,
  off: user,
  fresh: number,
  'te\\u0078t': string,
};

function valueOf(draw) {
  const list = () => `[${spaced(times(random.between(0, 3), () => valueOf(draw)))}]`;
  return mostly([draw], [list, list, () => 'null', user])();
}

function object(count, usual, rare = usual) {
  const members = times(random.between(0, count + 1), () => mostly(Object.entries(usual), Object.entries(rare)));
  return `{${spaced(members.map(([key, draw]) => `"${key}"${space()}:${space()}${valueOf(draw)}`))}}`;
}

/** One byte is changed, dropped or added, or the end is cut off. */
function damaged(bytes) {
  const at = random.between(0, bytes.length + 1);
  const inserted = random.pick([[], [0], [0xff], ...[...'"\\{}[],:.-+0e \n'].map((text) => [text.charCodeAt(0)])]);
  const rest = bytes.subarray(random.pick([at, at + 1, at + 1, Infinity]));
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), rest]);
}

function placed(sources) {
  const heads = sources.map((_, slot) => ({ id: `é${slot}`, routing: slot % 7 === 0 ? 'r' : undefined }));
  const parts = sources.flatMap((source, i) => [Buffer.from(heads[i].id), Buffer.from(heads[i].routing ?? ''), source]);
  const bytes = Buffer.concat(parts);
  let end = 0;
  return sources.map((source, i) => {
    const idStart = end;
    const [idEnd, sourceStart] = [(end += parts[3 * i].length), (end += parts[3 * i + 1].length)];
    return { ...heads[i], bytes, source, idStart, idEnd, sourceStart, end: (end += source.length) };
  });
}

/** Each refusal, the new fields, and the segment of the rest. */
function outcomeOf(analyzer, documents, add) {
  const rows = [];
  const refusals = documents.map((document, slot) => {
    try {
      add(document);
      rows.push(slot, slot, 1, 1);
      return undefined;
    } catch ({ type, message, cause }) {
      return `${document.source} ${type} ${message} ${cause?.message}`;
    }
  });
  const pages = [];
  const batch = { analyzed: analyzer.finish(), rows: Float64Array.from(rows) };
  buildSegment([batch], (run) => pages.push(run), testWorkspace());
  return { refusals, newFields: analyzer.newFields(), segment: Buffer.concat(pages).toString('latin1') };
}

/** Returns the share of the documents that were read from their bytes alone. */
function compareParsers(mappingJson, sources) {
  const mapping = compileMapping(mappingJson);
  const documents = placed(sources);
  const general = new BatchAnalyzer(mapping);
  const expected = outcomeOf(general, documents, ({ id, routing, source }) => general.add(id, routing, source));
  const parse = vi.spyOn(mapping, 'parse');
  const found = testWorkspace().scoped(() => {
    const plain = new BatchAnalyzer(mapping, testWorkspace(), documents[0].bytes);
    return outcomeOf(plain, documents, (document) => plain.addFrom(document));
  });
  expect(found.refusals).toEqual(expected.refusals);
  expect(found.newFields).toEqual(expected.newFields);
  expect(found.segment === expected.segment).toBe(true);
  return 1 - parse.mock.calls.length / sources.length;
}

const drawSource = () => Buffer.from(object(3, VALUES, RARE_VALUES));

it('takes and refuses just what the general parser does, and makes the same segment', () => {
  const sources = times(8000, () => (random.fraction() < 0.2 ? damaged(drawSource()) : drawSource()));
  expect(compareParsers({ properties }, sources)).toBeGreaterThan(0.5);
});

it("agrees on a data stream's timestamps", () => {
  const sources = times(500, () => Buffer.from(`{"@timestamp":${valueOf(VALUES['@timestamp'])},"long":1}`));
  const mapping = { properties, _data_stream_timestamp: { enabled: true } };
  expect(compareParsers(mapping, [Buffer.from('{"long":1}'), ...sources])).toBeGreaterThan(0.5);
});

it('agrees on texts of any length, up to its window and beyond', () => {
  const lengths = [...times(140, (_, i) => i), 16_383, 16_384, 16_385, WINDOW_BYTES - 11, WINDOW_BYTES - 10, 5];
  const sources = lengths.map((length) => Buffer.from(`{"text":"${''.padEnd(length, 'Some words, 1.5 ')}"}`));
  expect(compareParsers({ properties }, sources)).toBeCloseTo(1 - 1 / lengths.length, 6);
});

it('reads any decimal as JSON.parse does', () => {
  const digits = (countMax) => times(random.between(1, countMax), () => random.between(0, 10)).join('');
  const sources = times(3000, () =>
    Buffer.from(`{"real":${random.pick(['', '-'])}${Number(digits(10))}.${digits(10)}}`),
  );
  expect(compareParsers({ properties }, sources)).toBe(1);
});

it('stops trying where few documents are plain', () => {
  const sources = [...times(100, () => Buffer.from('{"point":[1,2]}')), Buffer.from('{"long":1}')];
  expect(compareParsers({ properties }, sources)).toBe(0);
});
