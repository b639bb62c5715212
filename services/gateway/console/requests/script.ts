// The editor's text: requests as Elasticsearch's documentation writes them, a method and a path and then a body.
import type { RestCall } from '../page/rest.js';

const REQUEST_LINE = /^[ \t]*(GET|HEAD|POST|PUT|DELETE)[ \t]+\/*(.*)$/gim;
const COMMENT_LINE = /^[ \t]*(#|\/\/).*\n?/gm;
/** Half of what a server takes as the head of a request. */
const PATH_LENGTH_MAX = 8192;

/** The request that the cursor is in, or the first if it stands before them all. */
export function requestAt(script: string, cursor: number): RestCall | undefined {
  const lines = [...script.matchAll(REQUEST_LINE)];
  if (lines.length === 0) return undefined;
  const place = Math.max(
    0,
    lines.findLastIndex(({ index }) => index <= cursor),
  );
  const [line, method, path] = lines[place];
  const below = script.slice(lines[place].index + line.length, lines.at(place + 1)?.index);
  const body = below.replace(COMMENT_LINE, '').trim();
  return {
    method: method.toUpperCase(),
    // A browser would cut the path at a `#`, and so ask for something else.
    path: `/${path.trim().replaceAll('#', '%23')}`,
    body: body === '' ? undefined : `${body}\n`,
  };
}

/** A browser sends no body with a GET. Making it a POST could turn a read into a write, so the body goes in the URL. */
export function forBrowser({ method, path, body }: RestCall): RestCall {
  if (method === 'HEAD' && body !== undefined) throw new Error('A HEAD request has no body.');
  const joined = `${path}${path.includes('?') ? '&' : '?'}`;
  if (method !== 'GET' || body === undefined) return { method, path, body };
  const source = new URLSearchParams({ source: body, source_content_type: 'application/json' });
  if (`${joined}${source}`.length <= PATH_LENGTH_MAX) return { method, path: `${joined}${source}` };
  throw new Error('This body is too long for a browser to send with GET. Use POST.');
}
