import { describe, expect, it } from 'vitest';
import { renderTemplate } from './mustache.js';

const params = {
  text: 'a "b"\n<c>',
  list: ['x', 'y"'],
  zero: 0,
  none: [],
  user: { name: 'Io' },
  rows: [{ id: 1 }, { id: 2 }],
};

describe('a search template', () => {
  it.each([
    ['{{text}}', String.raw`a \"b\"\n<c>`],
    ['{{{list.1}}} {{list.size}} {{user.name}}{{missing}}', 'y" 2 Io'],
    ['{{#rows}}{{id}}{{user.name}},{{/rows}}', '1Io,2Io,'],
    ['{{#list}}[{{.}}]{{/list}}', String.raw`[x][y\"]`],
    ['{{#zero}}yes{{/zero}}{{^none}} empty{{/none}}{{^missing}} default{{/missing}}', 'yes empty default'],
    ['{{#toJson}}rows{{/toJson}}', '[{"id":1},{"id":2}]'],
    ["{{#join delimiter='||'}}list{{/join delimiter='||'}}", String.raw`x||y\"`],
    ['{{#url}}a b/{{user.name}}{{/url}}', 'a+b%2FIo'],
    ['{{constructor}}{{user.__proto__}}{{list.length}}{{#toString}}x{{/toString}}', ''],
  ])('renders %s', (source, text) => expect(renderTemplate(source, params)).toBe(text));

  it.each([
    ['{{#list}}', /Unclosed section/],
    ['{{>other}}', /partial templates/],
    ['{{#list}}'.repeat(40) + '{{/list}}'.repeat(40), /steps/],
  ])('refuses case %#', (source, reason) => expect(() => renderTemplate(source, params)).toThrow(reason));
});
