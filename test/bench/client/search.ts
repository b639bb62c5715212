import { encodePost, timeClients, type EncodedRequest } from './connection.js';
import type { Server } from './server.js';

export const SEARCH_ENDPOINT = '_search?request_cache=false';

/** Each request is one buffer, and so one system call. */
export function encodeSearches(server: Server, index: string, bodies: readonly string[]): EncodedRequest[] {
  const path = server.path(index, SEARCH_ENDPOINT);
  return bodies.map((body) => [Buffer.concat(encodePost(server.url, path, 'application/json', Buffer.from(body)))]);
}

export interface SearchRound {
  readonly clients: number;
  readonly durationMs: number;
  /** Where in the list to begin, as a share of its length. */
  readonly startAt: number;
}

/** Each client sends the list's next request as soon as it has its reply. Returns the replies a second. */
export async function searchRate(url: URL, requests: readonly EncodedRequest[], round: SearchRound): Promise<number> {
  const first = Math.floor(round.startAt * requests.length);
  let sent = 0;
  const seconds = await timeClients(url, round.clients, async (connection) => {
    const endMs = performance.now() + round.durationMs;
    while (performance.now() < endMs) await connection.send(requests[(first + sent++) % requests.length]);
  });
  return sent / seconds;
}

/** How long each search of one client takes. */
export async function searchTimesMs(
  url: URL,
  requests: readonly EncodedRequest[],
  durationMs: number,
): Promise<number[]> {
  const timesMs: number[] = [];
  await timeClients(url, 1, async (connection) => {
    const endMs = performance.now() + durationMs;
    for (let startMs = performance.now(); startMs < endMs; startMs = performance.now()) {
      await connection.send(requests[timesMs.length % requests.length]);
      timesMs.push(performance.now() - startMs);
    }
  });
  return timesMs;
}
