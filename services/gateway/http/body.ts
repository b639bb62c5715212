import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { unzip } from 'node:zlib';
import { cancelled, illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';

/** Holds both before and after decompression. */
export const BODY_BYTES_MAX = 100 * 1024 * 1024;
export const NO_BYTES: Buffer = Buffer.alloc(0);

/** A browser posts other types to any origin without asking first, so refusing them keeps web pages out. */
const JSON_MEDIA_TYPE = /^application\/(?:vnd\.(?:elasticsearch|opensearch)\+)?(?:json|x-ndjson)\s*(?:;|$)/i;

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || (headers['content-length'] ?? '0') !== '0';
}

export async function readBody(message: IncomingMessage): Promise<Buffer> {
  const received = await receive(message);
  if (received.length === 0) return received;
  checkMediaType(message.headers['content-type']);
  const encoding = message.headers['content-encoding'];
  return withoutByteOrderMark(encoding === undefined ? received : await decompress(received, encoding));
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

function receive(message: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(message.headers['content-length']) > BODY_BYTES_MAX) throw tooLong();
    const chunks: Buffer[] = [];
    let length = 0;
    message.on('data', (chunk: Buffer) => {
      length += chunk.length;
      chunks.push(chunk);
      if (length <= BODY_BYTES_MAX) return;
      // The rest is read and dropped, so that the client gets to see the refusal.
      chunks.length = 0;
      reject(tooLong());
    });
    message.on('end', () => {
      resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
      chunks.length = 0;
    });
    message.on('error', () => reject(cancelled()));
  });
}

async function decompress(bytes: Buffer, encoding: string): Promise<Buffer> {
  if (/^identity$/i.test(encoding)) return bytes;
  if (!/^(?:gzip|deflate)$/i.test(encoding)) throw illegalArgument(`Content-Encoding [${encoding}] is not supported`);
  try {
    return await promisify(unzip)(bytes, { maxOutputLength: BODY_BYTES_MAX });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === 'ERR_BUFFER_TOO_LARGE' ? tooLong() : unparsable(`request body is not valid ${encoding}: ${message}`);
  }
}

function withoutByteOrderMark(bytes: Buffer): Buffer {
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff) throw unparsable('request body is UTF-16: save it as UTF-8');
  return mark === 0xefbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

function unparsable(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}

function tooLong(): PleiadError {
  return new PleiadError(413, 'content_too_long_exception', `request body is longer than [${BODY_BYTES_MAX}] bytes`);
}
