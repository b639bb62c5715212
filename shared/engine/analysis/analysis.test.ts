import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { compileMapping } from '../mapping/compile.js';
import { RecordedTerms } from '../testing/recording-sink.js';
import { analyze } from './analyze.js';
import { analysisOf } from './index-analysis.js';

const { analyzers } = analysisOf(Settings.EMPTY);

const termsOf = (analyzer, text) =>
  analyzers
    .get(analyzer)
    .tokens(text)
    .map((token) => token.term);
const textOver = (alphabet) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 24 });

describe('analyzers', () => {
  it.each([
    ['standard', "The 2 QUICK Brown-Foxes, the dog's bone.", "the 2 quick brown foxes the dog's bone"],
    ['standard', '3.14 1,000 U.S.A. a_b x@y.org 1.a ___', '3.14 1,000 u.s.a a_b x y.org 1 a'],
    ['standard', 'Größe İSTANBUL ΟΔΟΣ it’s', 'größe istanbul οδοσ it’s'],
    ['standard', '跑步鞋 ひら カタカナ 한국어 ภาษาไทย', '跑 步 鞋 ひ ら カタカナ 한국어 ภาษาไทย'],
    ['standard', 'a👍🏽🇩🇪 👩‍👩‍👧', 'a 👍🏽 🇩🇪 👩‍👩‍👧'],
    ['standard', 'צה"ל "ג\' ', 'צה"ל ג\''],
    ['simple', "R2-D2's Café", 'r d s café'],
    ['whitespace', ' Foo,\tbar\u00a0baz! ', 'Foo, bar\u00a0baz!'],
  ])('%s splits %s', (analyzer, text, expected) => {
    expect(termsOf(analyzer, text)).toEqual(expected.split(' '));
  });

  it.each(['standard', 'simple', 'whitespace'])('%s cuts a long word', (analyzer) => {
    expect(termsOf(analyzer, 'a'.repeat(600)).map((term) => term.length)).toEqual([255, 255, 90]);
  });

  it('standard finds the words that ICU does', () => {
    const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
    const agrees = (text) => {
      const words = [...segmenter.segment(text)]
        .map(({ segment }) => segment)
        .filter((word) => /[\p{L}\p{Nd}]/u.test(word));
      expect(termsOf('standard', text)).toEqual(words);
    };
    fc.assert(fc.property(textOver('ab19 _.,;\'"-éж٣’\u0301\u00ad'), agrees), { seed: 1, numRuns: 3000 });
  });

  it.each(['standard', 'simple', 'whitespace', 'keyword', 'english', 'german'])('%s indexes its tokens', (name) => {
    const analyzer = analyzers.get(name);
    const agrees = (padding, rest) => {
      const text = 'x'.repeat(padding) + rest;
      const sink = new RecordedTerms();
      analyzer.index(text, sink, 7);
      const indexed = sink.bytes.map((bytes, i) => [bytes.toString(), sink.positions[i] - 7]);
      expect(indexed).toEqual(analyzer.tokens(text).map(({ term, position }) => [term, position]));
    };
    const text = textOver("aZ19 _.,:;'#*-Éİ漢😀’\u0301\u200d\ufe0f\u20e3");
    fc.assert(fc.property(fc.constantFrom(0, 0, 250), text, agrees), { seed: 1, numRuns: 2000 });
  });
});

describe('_analyze', () => {
  const properties = { title: { type: 'text', analyzer: 'whitespace' }, tag: { type: 'keyword' }, n: { type: 'long' } };
  const mapping = compileMapping({ properties }, Settings.decode('{"index.analyze.max_token_count":"3"}'));

  it('shows offsets, types and positions', () => {
    expect(analyze({ text: ['Foo', '42'] }).tokens).toEqual([
      { token: 'foo', start_offset: 0, end_offset: 3, type: '<ALPHANUM>', position: 0 },
      { token: '42', start_offset: 4, end_offset: 6, type: '<NUM>', position: 1 },
    ]);
  });

  it('leaves a gap between the values of a text field, and none for a keyword', () => {
    const secondPosition = (field) => analyze({ text: ['a', 'b'], field }, mapping).tokens[1].position;
    expect(['title', 'tag'].map(secondPosition)).toEqual([101, 1]);
  });

  it("takes a field's analyzer", () => {
    const tokens = (field) => analyze({ text: 'A b', field }, mapping).tokens.map(({ token }) => token);
    expect(['title', 'tag', 'unmapped'].map(tokens)).toEqual([['A', 'b'], ['A b'], ['a', 'b']]);
  });

  it('explains a chain step by step', () => {
    expect(analyze({ text: 'A', tokenizer: 'letter', filter: ['lowercase'], explain: true }).detail).toMatchObject({
      custom_analyzer: true,
      tokenizer: { name: 'letter', tokens: [{ token: 'A' }] },
      tokenfilters: [{ name: 'lowercase', tokens: [{ token: 'a' }] }],
    });
  });

  it.each([
    [{}, 'text is missing'],
    [{ text: 'a', analyser: 'simple' }, 'unknown field [analyser]'],
    [{ text: 'a', analyzer: 'klingon' }, 'failed to find analyzer [klingon]'],
    [{ text: 'a', char_filter: ['html_strip'] }, 'Custom normalizer may not use char filter [html_strip]'],
    [{ text: 'a', field: 'n' }, "Can't process field [n]"],
    [{ text: ['a b', 'c d'] }, 'exceeded the allowed maximum of [3]'],
  ])('refuses %j', (request, reason) => {
    expect(() => analyze(request, mapping)).toThrow(reason);
  });
});
