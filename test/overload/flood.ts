// Clients that send bulks without a pause, and a check that the node kept exactly what it acknowledged.
import { gzipSync } from 'node:zlib';
import { logLines } from '../bench/corpora/logs.js';
import type { HttpClient } from '../harness/http-client.js';

const REPLY_MS_MAX = 120_000;
const LINES_MAX = 1_000_000;

export interface Flood {
  readonly index: string;
  readonly clients: number;
  readonly bulkBytes: number;
  readonly isGzipped: boolean;
  /** Asked before each request. */
  goesOn(tally: Tally): boolean;
}

export interface Tally {
  accepted: number;
  refused: number;
  /** Acknowledged documents. */
  documents: number;
  /** Anything but a 200 or a 429, for a request or for an item. */
  readonly faults: string[];
}

interface BulkReply {
  readonly errors: boolean;
  readonly items: { readonly index: { readonly status: number } }[];
}

export async function flood(http: HttpClient, plan: Flood): Promise<Tally> {
  const text = bulkOf(plan.bulkBytes);
  // A Blob is not copied for each request.
  const body = new Blob([plan.isGzipped ? gzipSync(text, { level: 1 }) : text]);
  const headers = { 'content-type': 'application/x-ndjson', 'content-encoding': plan.isGzipped ? 'gzip' : 'identity' };
  const tally: Tally = { accepted: 0, refused: 0, documents: 0, faults: [] };
  const client = async (): Promise<void> => {
    while (tally.faults.length === 0 && plan.goesOn(tally)) {
      const signal = AbortSignal.timeout(REPLY_MS_MAX);
      const response = await fetch(`${http.url}/${plan.index}/_bulk`, { method: 'POST', headers, body, signal });
      record(tally, response.status, await response.text());
    }
  };
  const note = (error: Error): void => void tally.faults.push(`${error.message}: ${String(error.cause)}`);
  await Promise.all(Array.from({ length: plan.clients }, () => client().catch(note)));
  return tally;
}

export async function countSearchable(http: HttpClient, index: string): Promise<number> {
  await http.ok('POST', `/${index}/_refresh`);
  const query = { match: { user_agent: 'mozilla' } };
  return (await http.ok<{ count: number }>('POST', `/${index}/_count`, { query })).count;
}

function record(tally: Tally, status: number, reply: string): void {
  if (status === 429) return void tally.refused++;
  if (status !== 200) return void tally.faults.push(`${status} ${reply.slice(0, 500)}`);
  tally.accepted++;
  const { items } = JSON.parse(reply) as BulkReply;
  tally.documents += items.filter(({ index }) => index.status === 201).length;
  const failed = items.find(({ index }) => index.status !== 201 && index.status !== 429);
  if (failed !== undefined) tally.faults.push(JSON.stringify(failed));
}

function bulkOf(bytes: number): string {
  let text = '';
  for (const line of logLines(LINES_MAX, 1)) {
    const item = `{"index":{}}\n${JSON.stringify(line)}\n`;
    if (text.length + item.length > bytes) break;
    text += item;
  }
  return text;
}
