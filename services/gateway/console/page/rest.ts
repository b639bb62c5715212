import { parseJson } from '#shared/json/parse.js';

/** Where the API is. A proxy may have put a prefix before it. */
const ROOT = location.origin + location.pathname.replace(/\/_console\/?$/, '');

export interface RestCall {
  readonly method: string;
  /** With its leading slash, and its query string. */
  readonly path: string;
  readonly body?: string;
}

interface ErrorReply {
  readonly error?: string | { readonly reason?: string; readonly root_cause?: readonly { readonly reason?: string }[] };
}

/** The browser adds the credentials that it was given for the page. */
export async function send({ method, path, body }: RestCall, signal: AbortSignal): Promise<Response> {
  const headers = { 'Content-Type': 'application/json', 'X-Opaque-Id': 'console' };
  try {
    return await fetch(ROOT + path, { method, headers, body, signal });
  } catch (cause) {
    throw new Error(`No answer from ${location.host}.`, { cause });
  }
}

/** A GET, or with a body a POST. A refusal is thrown, with the reason that the cluster gave. */
export async function ask<Reply>(path: string, signal: AbortSignal, body?: object): Promise<Reply> {
  const call = body === undefined ? { method: 'GET', path } : { method: 'POST', path, body: JSON.stringify(body) };
  const response = await send(call, signal);
  const isJson = response.headers.get('Content-Type')?.includes('json');
  if (!isJson) throw new Error(`The reply is no JSON: ${response.status} ${response.statusText}`);
  const reply = parseJson(await response.text());
  if (response.ok) return reply as Reply;
  const { error } = reply as ErrorReply;
  const reason = typeof error === 'string' ? error : (error?.root_cause?.at(0)?.reason ?? error?.reason);
  throw new Error(reason ?? response.statusText);
}
