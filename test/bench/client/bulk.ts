import type { JsonObject } from '#shared/json/json.js';
import type { Corpus } from '../corpora/corpus.js';
import { BenchFailure } from '../failure.js';
import { Random } from '../random.js';
import { type Connection, encodePost, timeClients } from './connection.js';
import type { Server } from './server.js';

export const BULK_CLIENTS = 2;
const BATCH_DOCUMENTS = 5000;
const UPDATE_EVERY = 5;
const GENERATED_ID_LINE = '{"index":{}}\n';
const GENERATED_ID = Buffer.from(GENERATED_ID_LINE);

/** Bulk bodies, ready to send, and what they should leave behind. */
export interface BulkLoad {
  readonly index: string;
  readonly mappings: JsonObject;
  readonly settings?: JsonObject;
  readonly bodies: readonly Buffer[];
  readonly operations: number;
  readonly liveDocuments: number;
}

export function withGeneratedIds(corpus: Corpus, operations = corpus.count, batchSize = BATCH_DOCUMENTS): BulkLoad {
  const { name, mappings } = corpus.source;
  const bodies = batches(corpus, operations, batchSize, () => GENERATED_ID);
  return { index: name, mappings, bodies, operations, liveDocuments: operations };
}

/** For more documents than one buffer holds. */
export function ofDocuments(index: string, mappings: JsonObject, documents: Iterable<unknown>): BulkLoad {
  const bodies: Buffer[] = [];
  let operations = 0;
  let body = '';
  for (const document of documents) {
    body += `${GENERATED_ID_LINE}${JSON.stringify(document)}\n`;
    if (++operations % BATCH_DOCUMENTS !== 0) continue;
    bodies.push(Buffer.from(body));
    body = '';
  }
  if (body !== '') bodies.push(Buffer.from(body));
  return { index, mappings, bodies, operations, liveDocuments: operations };
}

/** Ids come in no order, and every fifth operation replaces the document of a random earlier one. */
export function withOwnIds(corpus: Corpus, operations = corpus.count): BulkLoad {
  const random = new Random(1);
  let liveDocuments = 0;
  const bodies = batches(corpus, operations, BATCH_DOCUMENTS, (position) => {
    const isUpdate = (position + 1) % UPDATE_EVERY === 0;
    const serial = isUpdate ? random.between(0, liveDocuments) : liveDocuments++;
    return Buffer.from(`{"index":{"_id":"${scatteredId(serial)}"}}\n`);
  });
  const { name, mappings } = corpus.source;
  return { index: `${name}-updates`, mappings, bodies, operations, liveDocuments };
}

/** Multiplying by an odd number permutes the 32-bit integers, so no two ids collide. */
function scatteredId(serial: number): string {
  return `doc-${(Math.imul(serial, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0')}`;
}

function batches(corpus: Corpus, operations: number, size: number, action: (position: number) => Buffer): Buffer[] {
  const bodies: Buffer[] = [];
  for (let first = 0; first < operations; first += size) {
    const lines: Buffer[] = [];
    const end = Math.min(first + size, operations);
    for (let position = first; position < end; position++) lines.push(action(position), corpus.line(position));
    bodies.push(Buffer.concat(lines));
  }
  return bodies;
}

/** Fills a new index, and returns the operations a second, counting the time until all of them are searchable. */
export async function bulkRate(server: Server, load: BulkLoad): Promise<number> {
  await server.create(load.index, load.mappings, load.settings);
  await server.awaitGreen(load.index);
  const startMs = performance.now();
  await sendBodies(server, load, BULK_CLIENTS);
  await server.call('POST', load.index, '_refresh');
  const seconds = (performance.now() - startMs) / 1000;

  const { count } = await server.call<{ count: number }>('GET', load.index, '_count');
  if (count !== load.liveDocuments) {
    throw new BenchFailure(`${server.name} holds ${count} documents of [${load.index}], not ${load.liveDocuments}.`);
  }
  return load.operations / seconds;
}

export async function sendBodies(server: Server, load: BulkLoad, clients: number): Promise<void> {
  const unsent = load.bodies.values();
  await timeClients(server.url, clients, async (connection) => {
    for (const body of unsent) await sendBody(server, connection, load.index, body);
  });
}

export async function sendBody(server: Server, connection: Connection, index: string, body: Buffer): Promise<void> {
  await connection.send(encodePost(server.url, server.path(index, '_bulk'), 'application/x-ndjson', body));
  if (!connection.excerpt.includes('"errors":false')) {
    throw new BenchFailure(`${server.name} refused part of a bulk request: ${connection.excerpt}`);
  }
}

/** Loads and settles a corpus, unless an earlier section has left it on the server. */
export async function ensureLoaded(server: Server, corpus: Corpus): Promise<void> {
  if (server.has(corpus.source.name)) return;
  await bulkRate(server, withGeneratedIds(corpus));
  await server.settle(corpus.source.name);
}
