import type { JsonObject } from '#shared/json/json.js';
import { BenchFailure } from '../failure.js';

export class RestFailure extends BenchFailure {
  constructor(
    request: string,
    readonly status: number,
    readonly reply: string,
  ) {
    super(`${request} answered ${status}: ${reply.slice(0, 1000)}`);
  }
}

/** A call whose reply is read. A string body is sent as lines of JSON. */
export async function rest<Reply>(url: URL, method: string, path: string, body?: JsonObject | string): Promise<Reply> {
  const response = await fetch(new URL(path, url), {
    method,
    redirect: 'manual',
    headers: { 'content-type': typeof body === 'string' ? 'application/x-ndjson' : 'application/json' },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  }).catch((error: Error) => {
    const cause = error.cause instanceof Error ? error.cause : error;
    throw new BenchFailure(`Nothing answers at ${url.origin} (${cause.message || 'no connection'}).`);
  });
  const reply = await response.text();
  if (!response.ok) throw new RestFailure(`${method} ${url.origin}${path}`, response.status, reply);
  return JSON.parse(reply) as Reply;
}
