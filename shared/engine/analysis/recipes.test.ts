// Runs docs/analysis.md as it is written.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { flatten } from '#shared/settings/flatten.js';
import { Settings } from '#shared/settings/setting.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { scoreExhaustively } from '../testing/search.js';
import { analyze } from './analyze.js';

const page = readFileSync(new URL('../../../docs/analysis.md', import.meta.url), 'utf8');
const section = (title) => page.split(/^## /m).find((text) => text.startsWith(`${title}\n`));
const rowsOfFirstTable = (text) =>
  /(^\|.*\n)+/m
    .exec(text)[0]
    .trim()
    .split('\n')
    .slice(2)
    .map((row) => row.split(/\s*\|\s*/).slice(1, -1));

const recipes = section('Recipes')
  .split(/^### /m)
  .slice(1)
  .map((text) => [text.split('\n')[0], JSON.parse(/```json\n(.*?)```/s.exec(text)[1]), rowsOfFirstTable(text)]);

describe.each(recipes)('recipe: %s', (_, { settings = {}, mappings }, rows) => {
  it.each(rows)('%s finds %s, and not %s', (query, found, missed) => {
    const index = new MemoryIndex(mappings, new Settings(flatten({ index: settings })));
    index.addSegment([{ title: missed }, { title: found }]);
    const hits = scoreExhaustively(index, { match: { title: { query, operator: 'and' } } });
    expect(hits.map(({ doc }) => doc)).toEqual([1]);
  });
});

it.each(rowsOfFirstTable(section('Analyzers')))('%s', (names, terms) => {
  const quoted = (cell) => Array.from(cell.matchAll(/`(.*?)`/g), ([, text]) => text);
  for (const analyzer of quoted(names.split(':')[0])) {
    const { tokens } = analyze({ analyzer, text: "The dog's Wi-Fi 2.4" });
    expect(tokens.map(({ token }) => token)).toEqual(quoted(terms));
  }
});
