import { expect, test } from 'vitest';
import { forBrowser, requestAt } from './script.js';

test('finds the request under the cursor, without its comments', () => {
  const script = '# first\nget _cat/indices?v\n\nPUT /a/_doc/#1\n// why\n{\n  "url": "http://x"\n}\n# last\nHEAD /a';
  expect(requestAt(script, 0)).toEqual({ method: 'GET', path: '/_cat/indices?v', body: undefined });
  const put = { method: 'PUT', path: '/a/_doc/%231', body: '{\n  "url": "http://x"\n}\n' };
  expect(requestAt(script, script.indexOf('url'))).toEqual(put);
  expect(requestAt(script, script.length)).toMatchObject({ method: 'HEAD' });
  expect(requestAt('{"query": {}}', 0)).toBeUndefined();
});

test('moves the body of a GET to the URL, if it fits', () => {
  const path = '/_search?size=1&source=%7B%7D&source_content_type=application%2Fjson';
  expect(forBrowser({ method: 'GET', path: '/_search?size=1', body: '{}' })).toEqual({ method: 'GET', path });
  expect(() => forBrowser({ method: 'GET', path: '/_search', body: ' '.repeat(9000) })).toThrow('Use POST');
});
