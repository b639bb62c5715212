import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import type { Claim } from './admission.js';
import { decompress, receive } from './receive.js';

export const NO_BYTES: Buffer = Buffer.alloc(0);

/** What `curl -d` calls a body that it is not told the type of. */
const CURL_MEDIA_TYPE = 'application/x-www-form-urlencoded';
const JSON_MEDIA_TYPE = /^application\/(?:vnd\.(?:elasticsearch|opensearch)\+)?(?:json|x-ndjson)\s*(?:;|$)/i;

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || (headers['content-length'] ?? '0') !== '0';
}

export async function readBody(message: IncomingMessage, claim: Claim): Promise<Buffer> {
  const received = await receive(message, claim);
  if (received.length === 0) return received;
  if (!isUnlabelled(message) || isFromBrowser(message)) checkMediaType(message.headers['content-type']);
  const encoding = message.headers['content-encoding'];
  return withoutByteOrderMark(encoding === undefined ? received : await decompress(received, encoding, claim));
}

function isUnlabelled({ headers }: IncomingMessage): boolean {
  return (headers['content-type'] ?? CURL_MEDIA_TYPE) === CURL_MEDIA_TYPE;
}

/** A page can make a browser post an unlabelled body anywhere without asking first, but not without these headers. */
function isFromBrowser({ headers }: IncomingMessage): boolean {
  return (headers.origin ?? headers.referer ?? headers['sec-fetch-site']) !== undefined;
}

export function checkMediaType(type: string | undefined): void {
  if (type !== undefined && JSON_MEDIA_TYPE.test(type)) return;
  const problem = type === undefined ? 'is missing' : `[${type}] is not supported`;
  throw new PleiadError(406, 'media_type_header_exception', `Content-Type header ${problem}: send application/json`);
}

export function required(body: Buffer): Buffer {
  if (body.length === 0) throw unparsable('request body is required');
  return body;
}

export function decodeText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw unparsable('request body is not valid UTF-8');
  return bytes.toString();
}

/** Undefined if the bytes are blank. */
export function decodeObject(bytes: Buffer, parse: (text: string) => Json): JsonObject | undefined {
  const text = decodeText(bytes);
  if (text.trim() === '') return undefined;
  const json = parse(text);
  if (!isObject(json)) throw unparsable('request body must be a JSON object');
  return json;
}

function withoutByteOrderMark(bytes: Buffer): Buffer {
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff) throw unparsable('request body is UTF-16: save it as UTF-8');
  return mark === 0xefbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

function unparsable(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}
