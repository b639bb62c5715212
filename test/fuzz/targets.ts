// Each target makes the requests of one case.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { parse } from 'yaml';
import type { Json, JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { caseOf } from '../differential/cases.js';
import type { Corpus } from '../differential/corpus.js';
import type { Mutator } from './mutator.js';

export interface FuzzRequest {
  readonly method: string;
  readonly path: string;
  readonly body?: string | Buffer;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface Materials {
  readonly mutator: Mutator;
  readonly corpus: Corpus;
  readonly mappings: JsonObject;
}

interface Samples {
  readonly fields: JsonObject;
  readonly document: JsonObject;
  readonly searchParts: JsonObject[];
  readonly requests: Record<string, JsonObject[]>;
  readonly queryStrings: string[];
  readonly scripts: string[];
  readonly dates: { readonly format: string; readonly text: string }[];
}

export const samples = parse(readFileSync('test/fuzz/samples.yml', 'utf8')) as Samples;

const QUERY_TOKENS = [' AND ', ' OR ', ' NOT ', ' TO ', ...'()[]{}"/\\*?~^:+-<>='];
const SCRIPT_TOKENS =
  `null true -1 0L 1e308 0x7fffffff 'a' [] [:] params doc def int new return ( ) { } [ ] , ; . ?. ?: ::
  -> ++ = += == / % >>> (int) (char) instanceof this`.split(/\s+/);
const DATE_TOKENS = [..."GuyYMLdDQwWEecaHhkKmsSnNAVzOXxZ'[]+-/:.", '||', 'now', '9999999999', '00', '60', '13'];
const ZONES = ['UTC', '+05:30', '-18:00', 'America/Sao_Paulo', 'Pacific/Apia'];

const post = (path: string, body: Json): FuzzRequest => ({ method: 'POST', path, body: stringify(body) });
const search = (body: Json): FuzzRequest => post('/fuzz/_search', body);

function dsl({ mutator, corpus }: Materials): FuzzRequest[] {
  const { query, sort, aggs } = caseOf(mutator.random.between(0, 2 ** 31), corpus).body;
  const part = mutator.random.pick<JsonObject>([{ query }, aggs ? { aggs } : { sort }]);
  return [search(mutator.json(part))];
}

function searchOptions({ mutator }: Materials): FuzzRequest[] {
  const query = { multi_match: { query: 'the star', fields: ['body', 'notes'] } };
  return [search(mutator.json({ query, ...mutator.random.pick(samples.searchParts) }))];
}

function otherBodies({ mutator }: Materials): FuzzRequest[] {
  const choices = Object.entries(samples.requests).flatMap(([path, bodies]) => bodies.map((body) => ({ path, body })));
  const { path, body } = mutator.random.pick(choices);
  return [post(path, mutator.json(body))];
}

function queryString({ mutator }: Materials): FuzzRequest[] {
  const { random } = mutator;
  const query = mutator.text(random.pick(samples.queryStrings), QUERY_TOKENS);
  const options = { query, fields: random.pick([['body'], ['*'], ['title', 'tags']]) };
  return [search({ query: { [random.pick(['query_string', 'simple_query_string'])]: options } })];
}

function script({ mutator }: Materials): FuzzRequest[] {
  const spec = { source: mutator.text(mutator.random.pick(samples.scripts), SCRIPT_TOKENS), params: { n: 3 } };
  const update = {
    script: { ...spec, source: spec.source.replace(/return (?!.*return)/, 'ctx._source.x = ') },
    upsert: {},
  };
  return [
    mutator.oneOf(
      () => search({ size: 1, script_fields: { value: { script: spec } } }),
      () => search({ query: { ids: { values: ['1', '2'] } }, aggs: { a: { terms: { script: spec } } } }),
      () => post('/_scripts/painless/_execute', { script: spec }),
      () => post('/written/_update/scripted', update),
    ),
  ];
}

function date({ mutator }: Materials): FuzzRequest[] {
  const { random } = mutator;
  const parts = { ...random.pick(samples.dates), zone: random.pick(ZONES) };
  const spoilt = random.pick(['format', 'text', 'text', 'zone'] as const);
  parts[spoilt] = mutator.text(parts[spoilt], DATE_TOKENS);
  const { format, text, zone } = parts;
  const field = random.pick(['when', 'moment']);
  const common = { field, format, time_zone: zone };
  const pipeline = { processors: [{ date: { field, formats: [format], timezone: zone } }] };
  const histogram = { ...common, calendar_interval: 'month', extended_bounds: { min: text } };
  return [
    mutator.oneOf(
      () => search({ query: { range: { [field]: { lte: text, format, time_zone: zone } } } }),
      () => search({ size: 0, aggs: { a: { date_range: { ...common, ranges: [{ from: text }] } } } }),
      () => search({ size: 0, aggs: { a: { date_histogram: histogram } } }),
      () => post(`/${encodeURIComponent(Buffer.from(`<fuzz-{${text}{${format}|${zone}}}>`).toString())}/_count`, {}),
      () => post('/written/_doc', { [field]: text }),
      () => post('/_ingest/pipeline/_simulate', { pipeline, docs: [{ _source: { [field]: text } }] }),
    ),
  ];
}

function bulk({ mutator, corpus }: Materials): FuzzRequest[] {
  const { random } = mutator;
  const _id = String(random.between(0, 50));
  const lines: Json[] = [
    { index: { _id, routing: _id, version: random.between(1, 99), version_type: 'external' } },
    { ...random.pick(corpus.entries), ...samples.document },
    { update: { _id, routing: _id, retry_on_conflict: 1 } },
    { doc: { links: 1, labels: { e: 'f' } }, doc_as_upsert: true },
    { delete: { _id: `${_id}0`, if_seq_no: 3, if_primary_term: 1 } },
  ];
  const join = (values: Json[]): string => values.map((line) => `${stringify(line)}\n`).join('');
  const spoilLine = (at: number): string => join(lines.with(at, mutator.json(lines[at])));
  const content = mutator.oneOf<Pick<FuzzRequest, 'body' | 'headers'>>(
    () => ({ body: spoilLine(1) }),
    () => ({ body: spoilLine(random.between(0, lines.length)) }),
    () => ({ body: mutator.text(join(lines)) }),
    () => ({ body: mutator.bytes(Buffer.from(join(lines))) }),
    () => ({ body: mutator.bytes(gzipSync(join(lines))), headers: { 'content-encoding': 'gzip' } }),
  );
  // Whatever was accepted has to come back as JSON.
  const readBack = { method: 'GET', path: `/written/_doc/${_id}?routing=${_id}` };
  return [{ method: 'POST', path: '/written/_bulk', ...content }, readBack];
}

/** An odd mapping and odd documents are written as two segments, which are merged and read in every way. */
function segments({ mutator, corpus, mappings }: Materials): FuzzRequest[] {
  const { random } = mutator;
  const [name, definition] = random.pick(Object.entries(mappings.properties as JsonObject));
  const good: JsonObject = { ...random.pick(corpus.entries), ...samples.document };
  const field = { [name]: good[name] ?? null };
  const items = (): string =>
    Array.from(
      { length: 20 },
      () => `{"index":{"_id":"${random.between(0, 30)}"}}\n${stringify(mutator.json(field))}\n`,
    ).join('');
  const properties = { [name]: random.fraction() < 0.5 ? definition : mutator.json(definition ?? null) };
  const read = (body: JsonObject): FuzzRequest => post('/odd/_search', body);
  return [
    { method: 'PUT', path: '/odd', body: stringify({ mappings: { properties } }) },
    { method: 'POST', path: '/odd/_bulk?refresh', body: items() },
    { method: 'POST', path: '/odd/_bulk?refresh', body: items() },
    { method: 'POST', path: '/odd/_forcemerge?max_num_segments=1' },
    read({ size: 30, fields: ['*'], query: { exists: { field: name } } }),
    read({ sort: [name], docvalue_fields: [name], aggs: { a: { terms: { field: name } } } }),
    { method: 'DELETE', path: '/odd' },
  ];
}

/** With its share of the cases. */
export const TARGETS: readonly (readonly [(materials: Materials) => FuzzRequest[], number])[] = [
  [dsl, 0.35],
  [searchOptions, 0.12],
  [otherBodies, 0.1],
  [queryString, 0.08],
  [script, 0.15],
  [date, 0.1],
  [bulk, 0.09],
  [segments, 0.01],
];
