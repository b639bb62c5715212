import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { withOwnIds } from '../client/bulk.js';
import { logClasses } from '../queries/log-classes.js';
import { drawQueries } from '../queries/query-class.js';
import { textClasses } from '../queries/text-classes.js';
import { Corpus, openCorpus } from './corpus.js';
import { DAY_MS, logLines, logs } from './logs.js';
import { sampleParagraphs, text } from './text.js';
import { parseSynset } from './wordnet.js';

const folder = mkdtempSync(join(tmpdir(), 'pleiad-bench-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe('log lines', () => {
  const lines = [...logLines(5000, 1)];

  it('depend on the seed alone', () => {
    expect([...logLines(5000, 1)]).toEqual(lines);
    expect([...logLines(5000, 2)][0]).not.toEqual(lines[0]);
  });

  it('have the mapped fields and cover a month in order', () => {
    expect(Object.keys(lines[0])).toEqual(Object.keys(logs.mappings.properties));
    const times = lines.map((line) => Date.parse(line['@timestamp']));
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect((times.at(-1) - times[0]) / DAY_MS / 30).toBeCloseTo(1, 1);
  });

  it('have a few popular paths and a long tail', () => {
    const counts = new Map();
    for (const { path } of lines) counts.set(path, (counts.get(path) ?? 0) + 1);
    expect(Math.max(...counts.values())).toBeGreaterThan(250);
    expect(counts.size).toBeGreaterThan(1000);
  });

  it.each(logClasses)('give the same distinct queries each time: $name', (queryClass) => {
    const corpus = openCorpus(logs, 0.001, folder);
    const queries = drawQueries(queryClass, corpus, 200);
    expect(new Set(queries).size).toBe(200);
    expect(drawQueries(queryClass, corpus, 200)).toEqual(queries);
  });
});

describe('paragraphs', () => {
  it('are sampled evenly, each on one line, without the short ones', () => {
    const long = Array.from({ length: 8 }, (_, i) => ({ title: `${i}`, body: '  word\n'.repeat(20) }));
    const sample = [...sampleParagraphs([{ title: 'short', body: 'See above.' }, ...long], 0.25)];
    expect(sample).toEqual(['0', '4'].map((title) => ({ title, body: Array(20).fill('word').join(' ') })));
  });

  it('give only phrases that occur', () => {
    const corpus = new Corpus(text, Buffer.from('{"body":"The quick fox, e.g. 42 x-rays (over the dog)."}\n'));
    const phraseClass = textClasses.find(({ name }) => name === 'phrase');
    const phrases = drawQueries(phraseClass, corpus, 10).map((body) => JSON.parse(body).query.match_phrase.body);
    expect(phrases.sort()).toEqual(['over the dog', 'the quick fox']);
  });

  it("are read from WordNet's format", () => {
    expect(parseSynset('00000042 00 s 02 far_off 0 afar(p) 1 001 & 00000007 a 0000 | distant  ', 'adjective')).toEqual({
      id: 'adjective-00000042',
      words: ['far off', 'afar'],
      partOfSpeech: 'adjective',
      links: 1,
      gloss: 'distant',
    });
  });
});

it('builds a corpus once, and reads it back from the cache', () => {
  const source = { ...text, name: 'cached', generate: vi.fn(() => [{ body: 'één\n' }, { body: 'two' }]) };
  openCorpus(source, 1, folder);
  const corpus = openCorpus(source, 1, folder);
  expect(source.generate).toHaveBeenCalledOnce();
  expect([corpus.count, corpus.document(0), corpus.document(1)]).toEqual([2, { body: 'één\n' }, { body: 'two' }]);
});

it('makes a fifth of a load with own ids updates', () => {
  const load = withOwnIds(openCorpus(logs, 0.001, folder));
  const ids = load.bodies.join('').match(/"_id":"[^"]+"/g);
  expect([ids.length, new Set(ids).size, load.liveDocuments]).toEqual([1000, 800, 800]);
});
