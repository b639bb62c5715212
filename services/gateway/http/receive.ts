// Takes a body off the socket and decompresses it. Each chunk is counted against the node's memory as it comes.
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { cancelled, illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Claim } from './admission.js';

/** Holds both before and after decompression. */
const BODY_BYTES_MAX = 100 * 1024 * 1024;
const INFLATED_CHUNK_BYTES = 64 << 10;

/** A declared length takes no room until its bytes come, so a client that sends nothing keeps nobody out. */
export async function receive(message: IncomingMessage, claim: Claim): Promise<Buffer> {
  const declared = Number(message.headers['content-length'] ?? 0);
  if (declared > BODY_BYTES_MAX) throw tooLong();
  claim.check(declared);
  return collect(message, claim, declared, cancelled);
}

export async function decompress(bytes: Buffer, encoding: string, claim: Claim): Promise<Buffer> {
  if (/^identity$/i.test(encoding)) return bytes;
  if (!/^(?:gzip|deflate)$/i.test(encoding)) throw illegalArgument(`Content-Encoding [${encoding}] is not supported`);
  const damaged = ({ message }: Error): Error =>
    new PleiadError(400, 'parse_exception', `request body is not valid ${encoding}: ${message}`);
  const inflater = createUnzip({ chunkSize: INFLATED_CHUNK_BYTES });
  try {
    return await collect(inflater.end(bytes), claim, 0, damaged);
  } finally {
    inflater.destroy();
  }
}

/** After a refusal the stream flows on and is dropped, so that a client which is still sending gets to see the reply. */
function collect(stream: Readable, claim: Claim, declared: number, explain: (error: Error) => Error): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let chunks: Chunks | undefined = new Chunks(declared);
    stream.on('data', (chunk: Buffer) => {
      if (chunks === undefined) return;
      try {
        if (chunks.length + chunk.length > BODY_BYTES_MAX) throw tooLong();
        claim.grow(chunk.length);
        chunks.add(chunk);
      } catch (error) {
        chunks = undefined;
        reject(error);
      }
    });
    stream.on('end', () => {
      if (chunks !== undefined) resolve(chunks.join());
      chunks = undefined;
    });
    stream.on('error', (error) => reject(explain(error)));
  });
}

/** A body whose length is known goes straight to its place, and so is never in memory twice. */
class Chunks {
  length = 0;
  private readonly parts: Buffer[] = [];
  private whole: Buffer | undefined;

  constructor(private readonly declared: number) {}

  add(chunk: Buffer): void {
    if (chunk.length >= this.declared) this.parts.push(chunk);
    else chunk.copy((this.whole ??= Buffer.allocUnsafe(this.declared)), this.length);
    this.length += chunk.length;
  }

  join(): Buffer {
    return this.whole ?? (this.parts.length === 1 ? this.parts[0] : Buffer.concat(this.parts));
  }
}

function tooLong(): PleiadError {
  return new PleiadError(413, 'content_too_long_exception', `request body is longer than [${BODY_BYTES_MAX}] bytes`);
}
