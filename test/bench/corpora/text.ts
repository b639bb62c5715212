import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { CorpusSource } from './corpus.js';
import { debianPath } from './debian.js';
import { readSynsets } from './wordnet.js';

export interface Paragraph {
  readonly title: string;
  readonly body: string;
}

/** Anything shorter is mostly a heading or a cross-reference. */
const BODY_CHARS_MIN = 72;

/** English paragraphs from a dictionary, WordNet's glosses and the Linux manual. */
export const text: CorpusSource<Paragraph> = {
  name: 'text',
  version: 1,
  mappings: { properties: { title: { type: 'text' }, body: { type: 'text' } } },
  generate: (fraction) => sampleParagraphs(allParagraphs(), fraction),
};

/** Keeps an evenly spread share of the paragraphs that are long enough, each on one line. */
export function* sampleParagraphs(paragraphs: Iterable<Paragraph>, fraction: number): Generator<Paragraph> {
  let seen = 0;
  let kept = 0;
  for (const paragraph of paragraphs) {
    const body = paragraph.body.replace(/\s+/g, ' ').trim();
    if (body.length < BODY_CHARS_MIN) continue;
    seen++;
    if (kept >= seen * fraction) continue;
    kept++;
    yield { title: paragraph.title, body };
  }
}

function* allParagraphs(): Generator<Paragraph> {
  yield* dictionary(debianPath('dict-gcide', '/usr/share/dictd/gcide.dict.dz'));
  for (const { words, gloss } of readSynsets(debianPath('wordnet-base', '/usr/share/wordnet'))) {
    yield { title: words.join(', '), body: gloss };
  }
  yield* manual(debianPath('linux-doc', '/usr/share/doc/linux-doc/Documentation'));
}

/** An entry opens, unindented, with its headword and then the pronunciation between backslashes. */
function* dictionary(path: string): Generator<Paragraph> {
  let title = '';
  for (const body of blocksOf(path)) {
    title = /^(\S[^\\\n]*) \\/.exec(body)?.[1] ?? title;
    yield { title, body };
  }
}

function* manual(folder: string): Generator<Paragraph> {
  const extension = /\.(rst|txt)\.gz$/;
  const pages = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((page) => extension.test(page) && !page.startsWith('translations'))
    .sort();
  for (const page of pages) {
    for (const body of blocksOf(join(folder, page))) yield { title: page.replace(extension, ''), body };
  }
}

function blocksOf(gzipPath: string): string[] {
  const content = gunzipSync(readFileSync(gzipPath)).toString();
  return content.split(/\n\s*\n/);
}
