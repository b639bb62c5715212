import type { JsonObject } from '#shared/json/json.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from './backend.js';

export type Method = 'GET' | 'HEAD' | 'POST' | 'PUT' | 'DELETE';

/**
 * One REST endpoint. `prepare` reads the request and returns the work. Between the two, the gateway refuses any
 * parameter or body that was not read, so nothing is ignored and nothing is done for a request that is refused.
 */
export interface Route {
  /** Such as `GET /:index/_source/:id`. */
  readonly endpoints: readonly `${Method} /${string}`[];
  /** The memory that the body will take beside its own bytes. By default it is weighed as JSON that is parsed whole. */
  readonly weighBody?: (body: Buffer) => number;
  prepare(request: RestRequest): (backend: Backend, call: Call) => Promise<Reply>;
}

export interface RestRequest {
  readonly method: Method;
  /** As it was sent, without the query string. */
  readonly path: string;
  readonly params: Params;
  /** By its lower-case name. */
  header(name: string): string | undefined;
  /** Decompressed, and without a byte order mark. Empty if there is none. */
  bytes(): Buffer;
  /** Undefined if there is no body. Numbers too long for a double are exact. */
  json(): JsonObject | undefined;
  /** Puts a `Warning` header on the reply. The text is ASCII without quotes, and never the user's. */
  warn(text: string): void;
  /** Counts memory that the route keeps until it has answered. Throws a 429 if the node has no room. */
  hold(bytes: number): void;
}

/** The parts of the path and of the query string, decoded. A value of the wrong kind is a 400. */
export interface Params {
  /** A part that every endpoint of the route has. */
  path(name: string): string;
  string(name: string): string | undefined;
  /** Split at commas. */
  list(name: string): string[] | undefined;
  /** A bare `?name` is true. */
  boolean(name: string): boolean | undefined;
  integer(name: string): number | undefined;
  durationMs(name: string): number | undefined;
  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined;
}

/** `json` is serialised by the gateway; `encoded` is JSON already, as hot paths splice it; `text` is plain, unless `headers` give a type. */
export type Reply = { readonly status?: number } & (
  | { readonly json: unknown }
  | { readonly encoded: Uint8Array | string }
  | { readonly text: string; readonly headers?: Readonly<Record<string, string>> }
);
