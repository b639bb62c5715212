import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '#shared/json/json.js';
import type { Random } from '../random.js';

export const CACHE_FOLDER = join('.cache', 'bench');
const NEWLINE = 0x0a;
const WRITE_CHARS = 1 << 20;

export interface CorpusSource<Doc> {
  readonly name: string;
  /** Part of the cached file's name: raise it when the documents change. */
  readonly version: number;
  readonly mappings: JsonObject;
  generate(fraction: number): Iterable<Doc>;
}

/** Documents as lines of JSON in one buffer, out of the garbage collector's way while the clock runs. */
export class Corpus<Doc = unknown> {
  private readonly starts = [0];

  constructor(
    readonly source: CorpusSource<Doc>,
    private readonly lines: Buffer,
  ) {
    for (let end = lines.indexOf(NEWLINE); end >= 0; end = lines.indexOf(NEWLINE, end + 1)) this.starts.push(end + 1);
  }

  get count(): number {
    return this.starts.length - 1;
  }

  get bytes(): number {
    return this.lines.length;
  }

  /** A document's JSON with its newline. */
  line(position: number): Buffer {
    return this.lines.subarray(this.starts[position], this.starts[position + 1]);
  }

  document(position: number): Doc {
    return JSON.parse(this.line(position).toString()) as Doc;
  }

  draw(random: Random): Doc {
    return this.document(random.between(0, this.count));
  }
}

/** Reads a corpus from the cache, where it is built on first use. */
export function openCorpus<Doc>(source: CorpusSource<Doc>, fraction: number, folder = CACHE_FOLDER): Corpus<Doc> {
  const path = join(folder, `${source.name}-v${source.version}-${fraction}.ndjson`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    const unfinished = `${path}.${process.pid}`;
    writeLines(unfinished, source.generate(fraction));
    renameSync(unfinished, path);
  }
  return new Corpus(source, readFileSync(path));
}

function writeLines(path: string, documents: Iterable<unknown>): void {
  const file = openSync(path, 'w');
  try {
    let pending = '';
    for (const document of documents) {
      pending += `${JSON.stringify(document)}\n`;
      if (pending.length < WRITE_CHARS) continue;
      writeFileSync(file, pending);
      pending = '';
    }
    writeFileSync(file, pending);
  } finally {
    closeSync(file);
  }
}
