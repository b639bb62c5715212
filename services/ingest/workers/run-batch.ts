import { illegalArgument } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Catalog } from '../pipeline/catalog.js';
import { IngestDocument, parseSource, printSource } from '../pipeline/document.js';
import { runUpsertScript } from '../pipeline/scripts.js';
import { causeOf } from '../pipeline/step.js';
import { progress } from './progress.js';
import type { Batch, BatchOutput, Heading, Remark } from './protocol.js';

/** A pipeline can multiply a document, but a batch grows no larger than the largest request. */
const OUTPUT_CHARS_MAX = 100 << 20;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function runBatch({ bytes, ends, headings }: Batch, catalog: Catalog): BatchOutput {
  const startMs = performance.now();
  const timestamp = new Date().toISOString();
  const remarks = new Map<number, Remark>();
  let room = OUTPUT_CHARS_MAX;
  let failed = 0;

  function rewrite(heading: Heading, place: number): string {
    progress.startDocument(place);
    const pipeline = catalog.pipeline(heading.pipeline);
    if (pipeline === undefined) throw illegalArgument(`pipeline with id [${heading.pipeline}] does not exist`);
    const given = parseSource(decode(bytes.subarray(place === 0 ? 0 : ends[place - 1], ends[place])));
    const source =
      heading.upsertScript === undefined
        ? given
        : runUpsertScript(heading.upsertScript, heading, given, catalog.definitions);
    if (source === undefined) return remark(place, { isUntouched: true });

    const document = new IngestDocument(source, heading, timestamp);
    pipeline.run(document);
    if (document.isDropped) return remark(place, { isDropped: true });
    if (document.mayHaveMoved) remark(place, { destination: document.destination() });
    const text = printSource(document.source);
    if (text.length > room)
      throw illegalArgument(`the pipeline makes more than [${OUTPUT_CHARS_MAX >> 20}mb] of one batch of documents`);
    room -= text.length;
    return text;
  }

  function remark(place: number, made: Remark): '' {
    remarks.set(place, made);
    return '';
  }

  const texts = headings.map((heading, place) => {
    try {
      return rewrite(heading, place);
    } catch (error) {
      failed++;
      return remark(place, { failure: toFailure(causeOf(error)) });
    }
  });
  progress.endDocuments();
  const total = { count: headings.length, failed, timeMs: performance.now() - startMs };
  return { ...pack(texts), remarks, stats: { total, pipelines: catalog.takeStats() } };
}

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw illegalArgument('the document is not valid UTF-8');
  }
}

function pack(texts: readonly string[]): Pick<BatchOutput, 'bytes' | 'ends'> {
  const ends = new Uint32Array(texts.length);
  let end = 0;
  texts.forEach((text, place) => (ends[place] = end += Buffer.byteLength(text)));
  // All of a buffer's memory is copied to the main thread, so it must not be a part of Node's pool.
  const bytes = Buffer.allocUnsafeSlow(end);
  texts.forEach((text, place) => bytes.write(text, place === 0 ? 0 : ends[place - 1]));
  return { bytes, ends };
}
