import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { constants, gzip, gzipSync } from 'node:zlib';
import type { Rendered } from './presentation.js';

const VENDOR_TYPE = /^application\/vnd\.elasticsearch\+(?:json|x-ndjson)\s*;\s*compatible-with=(\d+)/;
const CHALLENGES = ['Basic realm="security", charset="UTF-8"', 'ApiKey'];
/** Elastic's clients drop a warning whose agent has another form. */
const WARNING_AGENT = 'Elasticsearch-8.19.0-unknown';
const ACCEPTS_GZIP = /(?:^|,)\s*gzip\s*(?:$|,|;\s*q=(?:1|0\.0*[1-9]))/i;
const GZIP_OPTIONS = { level: constants.Z_BEST_SPEED };
/** A shorter reply fits one packet as it is. */
const GZIP_BYTES_MIN = 1024;
/** A longer one is compressed on another thread, which a short one would only wait for. */
const GZIP_INLINE_BYTES_MAX = 32 * 1024;

export function send(response: ServerResponse, { status, body, isJson, headers: own }: Rendered): void {
  const { accept, 'accept-encoding': encodings, 'x-opaque-id': opaqueId } = response.req.headers;
  const length = Buffer.byteLength(body);
  const headers: OutgoingHttpHeaders = {
    // Elastic's clients refuse a server that does not say this.
    'X-Elastic-Product': 'Elasticsearch',
    'Content-Type': isJson ? jsonTypeFor(accept) : 'text/plain; charset=UTF-8',
    'Content-Length': length,
    ...own,
  };
  if (status === 401) headers['WWW-Authenticate'] = CHALLENGES;
  if (opaqueId !== undefined) headers['X-Opaque-Id'] = opaqueId;
  // Node writes a string in one piece with the head, all as UTF-8, which would change an id that is not ASCII.
  const plain = opaqueId !== undefined && typeof body === 'string' ? Buffer.from(body) : body;
  const sendPlain = (): unknown => response.writeHead(status, headers).end(plain);
  const sendGzipped = (bytes: Buffer): unknown => {
    const encoding = { 'Content-Length': bytes.length, 'Content-Encoding': 'gzip', Vary: 'Accept-Encoding' };
    return response.writeHead(status, { ...headers, ...encoding }).end(bytes);
  };

  const mayGzip = length >= GZIP_BYTES_MIN && response.req.method !== 'HEAD' && ACCEPTS_GZIP.test(encodings ?? '');
  if (!mayGzip) sendPlain();
  else if (length <= GZIP_INLINE_BYTES_MAX) sendGzipped(gzipSync(body, GZIP_OPTIONS));
  else gzip(body, GZIP_OPTIONS, (error, bytes) => (error === null ? sendGzipped(bytes) : sendPlain()));
}

export function setWarnings(response: ServerResponse, warnings: Iterable<string>): void {
  const values = Array.from(warnings, (text) => `299 ${WARNING_AGENT} "${text}"`);
  response.setHeader('Warning', values);
}

function jsonTypeFor(accept: string | undefined): string {
  const version = accept === undefined ? undefined : VENDOR_TYPE.exec(accept)?.[1];
  return version === undefined ? 'application/json' : `application/vnd.elasticsearch+json;compatible-with=${version}`;
}
