// A name that JavaScript gives a meaning must act as a twin does that differs from it by one letter.
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';
import { asField, asResource, asUnknownWord, NAME } from './odd-name-requests.js';

const TWINS = [
  ['constructor', 'constructos'],
  ['__proto__', '__protp__'],
];
/** An object with such a member cannot be made a string. */
const TO_STRING = ['toString', 'toStrinh'];
const VOLATILE = /"(took\w*|\w*uuid|creation_date|timestamp|\w+_time|\w+_in_millis|modified_date)":("[^"]*"|\d+)/g;

let folder, node, http;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'pleiad-names-'));
  node = await startNodeProcess({ 'path.data': join(folder, 'data'), 'path.repo': join(folder, 'a', 'repo') });
  http = node.http;
});
afterAll(async () => {
  await node.dispose();
  await rm(folder, { recursive: true });
});

/** Each request with its reply, both with the name taken out again. */
async function transcript(requests, name) {
  const lines = [];
  for (const [line, body] of requests) {
    const [method, path] = line.replaceAll(NAME, name).split(' ');
    const text = body && [body].flat().map((part) => `${JSON.stringify(part).replaceAll(NAME, name)}\n`);
    const reply = await http.request(method, path, text?.join(''));
    const shown = JSON.stringify(reply.body).replace(VOLATILE, '').replace(new RegExp(name, 'gi'), NAME);
    lines.push(`${line} ${JSON.stringify(body ?? '')} => ${reply.status} ${shown}`);
  }
  return lines;
}

describe.each([
  ['a field, key or parameter', asField, [...TWINS, TO_STRING], / => 20\d (?!.*"(error"|failures":\[\{))/],
  ['something that the cluster keeps', asResource, TWINS, / => 20\d /],
  ['a word that the request does not know', asUnknownWord, TWINS, / => [24]0\d |Invalid aggregation order path/],
])('as %s', (_, requests, twins, outcome) => {
  test.each(twins)('%s is like %s', async (name, twin) => {
    const expected = await transcript(requests, twin);
    // Only the first twin is valid as every kind of name.
    if (twin === TWINS[0][1]) expect.soft(expected.filter((line) => !outcome.test(line))).toEqual([]);
    const actual = await transcript(requests, name);
    expect(actual.flatMap((line, i) => (line === expected[i] ? [] : [line, expected[i]]))).toEqual([]);
  });
});

test('as a word of a text, no stemmer’s table knows it', async () => {
  const { body } = await http.request('POST', '/_analyze', {
    text: 'a',
    tokenizer: 'keyword',
    filter: [{ type: 'stemmer', language: 'none' }],
  });
  const languages = /choose from \[(.+)\]/.exec(body.error.reason)[1].split(', ');
  for (const language of languages) {
    const filter = [{ type: 'stemmer', language }];
    const { tokens } = await http.ok('POST', '/_analyze', {
      text: 'constructor __proto__',
      tokenizer: 'whitespace',
      filter,
    });
    expect(tokens.map(({ token }) => token).join(' '), language).toMatch(/^con\w+ __prot\w*$/);
  }
});

test('a name that looks like a path reaches no other file', async () => {
  await http.ok('PUT', '/_snapshot/kept', { type: 'fs', settings: { location: 'kept' } });
  for (const name of ['../x', '../../x', '..\\x', join(folder, 'x'), 'a/../../x', '%2e%2e%2fx']) {
    const part = encodeURIComponent(name);
    await http.ok('PUT', `/paths/_doc/${part}?routing=${part}`, { [name.replaceAll('.', '')]: name });
    expect(await http.ok('GET', `/paths/_doc/${part}?routing=${part}`)).toMatchObject({ _id: name, _routing: name });
    await http.ok('PUT', `/_ingest/pipeline/${part}`, { processors: [] });
    expect(Object.keys(await http.ok('GET', `/_ingest/pipeline/${part}`))).toEqual([name]);
    const statuses = [
      await http.request('PUT', `/${part}`),
      await http.request('PUT', `/paths/_alias/${part}-alias`),
      await http.request('PUT', `/_snapshot/${part}`, { type: 'fs', settings: { location: 'other' } }),
      await http.request('PUT', `/_snapshot/kept/${part}?wait_for_completion`),
    ].map(({ status }) => status < 300);
    expect(statuses).toEqual(Array(4).fill(name.startsWith('%')));
  }
  for (const location of ['../x', join(folder, 'x')]) {
    expect((await http.request('PUT', '/_snapshot/out', { type: 'fs', settings: { location } })).status).not.toBe(200);
  }
  const files = await readdir(folder, { recursive: true });
  expect(files.filter((file) => /(^|\/|%2f)x$/.test(file))).toEqual([]);
});
