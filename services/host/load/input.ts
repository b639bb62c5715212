// From a file's bytes to its text, a piece at a time.
import { open } from 'node:fs/promises';
import { addAbortSignal, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { peek } from './peek.js';
import { LoadError } from './row.js';

export const STANDARD_INPUT = '-';
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export class Input {
  /** Before decompression, as `sizeBytes` is. */
  readBytes = 0;

  static async open(path: string, signal: AbortSignal): Promise<Input> {
    if (path === STANDARD_INPUT) return new Input(addAbortSignal(signal, process.stdin), undefined);
    const file = await open(path);
    const stats = await file.stat();
    const input = new Input(addAbortSignal(signal, file.createReadStream()), stats.isFile() ? stats.size : undefined);
    if (!stats.isDirectory()) return input;
    input.close();
    throw new LoadError(`[${path}] is a folder, not a file`);
  }

  private constructor(
    private readonly stream: Readable,
    /** A pipe has none. */
    readonly sizeBytes: number | undefined,
  ) {
    // Reading reports the error, and may not have begun when it happens.
    stream.on('error', () => {});
  }

  /** Has no byte order mark, and every line end in it is a line feed. */
  text(encoding: string): AsyncIterable<string> {
    return withLineFeeds(decode(unzipped(this.bytes()), encoding));
  }

  close(): void {
    this.stream.destroy();
  }

  private async *bytes(): AsyncGenerator<Buffer> {
    for await (const chunk of this.stream as AsyncIterable<Buffer>) {
      this.readBytes += chunk.length;
      yield chunk;
    }
  }
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

async function* unzipped(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { head, all } = await peek(bytes, GZIP_MAGIC.length, (chunk) => chunk.length);
  if (!Buffer.concat(head, GZIP_MAGIC.length).equals(GZIP_MAGIC)) return yield* all;
  try {
    yield* pipeline(all, createGunzip({ chunkSize: 64 * 1024 }), () => {});
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new LoadError(`the gzip file is damaged or cut short: ${message}`) : error;
  }
}

async function* decode(bytes: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const decodeNext = (chunk?: Buffer): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const [readable] = new TextDecoder(encoding).decode(chunk).split('\uFFFD', 1);
      throw new LoadError(
        `the file is not ${decoder.encoding} text, at or after line ${line + countLineFeeds(readable)}: ` +
          'save it as UTF-8, or give its --encoding, such as windows-1252 or utf-16le',
      );
    }
  };
  for await (const chunk of bytes) {
    const text = decodeNext(chunk);
    line += countLineFeeds(text);
    if (text !== '') yield text;
  }
  yield decodeNext();
}

async function* withLineFeeds(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let followsReturn = false;
  for await (const piece of pieces) {
    yield (followsReturn && piece.startsWith('\n') ? piece.slice(1) : piece).replace(/\r\n?/g, '\n');
    followsReturn = piece.endsWith('\r');
  }
}
