import http from 'node:http';
import https from 'node:https';
import type { RemoteSource } from '#proto/v1/reindex.js';
import { cancelled, illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { RemoteHost } from '#shared/rpc/remote-host.js';
import type { Call } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const REPLY_BYTES_MAX = 100 << 20;
const QUOTED_BYTES_MAX = 2048;

/** Sends JSON to one host, on a connection for each request. It follows no redirect, which could lead off the allowlist. */
export class RemoteClient {
  private readonly headers: Record<string, string>;
  private readonly connectTimeoutMs: number;
  private readonly socketTimeoutMs: number;

  constructor(
    private readonly clock: Clock,
    private readonly host: RemoteHost,
    remote: RemoteSource,
  ) {
    this.headers = headersOf(remote);
    this.connectTimeoutMs = remote.connectTimeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.socketTimeoutMs = remote.socketTimeoutMs ?? DEFAULT_TIMEOUT_MS;
    if (Math.min(this.connectTimeoutMs, this.socketTimeoutMs) <= 0) {
      throw illegalArgument('[connect_timeout] and [socket_timeout] must be greater than 0');
    }
  }

  /** Resolves to the body of a successful reply. */
  async send(method: string, path: string, body: string, call: Call): Promise<Buffer> {
    const { isSecure, hostname, port, pathPrefix } = this.host;
    const request = (isSecure ? https : http).request({
      ...{ method, hostname: hostname.replace(/^\[|\]$/g, ''), port, path: pathPrefix + path, agent: false },
      headers: { ...this.headers, 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) },
    });
    let stopListening: (() => void) | undefined;
    let timer: { cancel(): void } | undefined;
    try {
      return await new Promise<Buffer>((resolve, reject) => {
        const allow = (limitMs: number, setting: string): void => {
          timer?.cancel();
          timer = this.clock.after(Math.min(limitMs, call.timeoutMs ?? Infinity), () =>
            reject(this.failure(`was silent for its [${setting}] of [${limitMs}ms]`)),
          );
        };
        const heard = (): void => allow(this.socketTimeoutMs, 'socket_timeout');
        allow(this.connectTimeoutMs, 'connect_timeout');
        stopListening = call.cancellation?.onCancel(() => reject(cancelled()));
        request.on('socket', (socket) => socket.once('connect', heard));
        request.on('error', (error: NodeJS.ErrnoException) =>
          reject(this.failure(`failed: ${error.message || error.code}`)),
        );
        request.on('response', (response) => void this.receive(response, heard).then(resolve, reject));
        request.end(body);
      });
    } finally {
      timer?.cancel();
      stopListening?.();
      request.destroy();
    }
  }

  failure(what: string, status = 500, type = 'connect_exception'): PleiadError {
    return new PleiadError(status, type, `the remote [${this.host.hostname}:${this.host.port}] ${what}`);
  }

  private async receive(response: http.IncomingMessage, heard: () => void): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let length = 0;
    try {
      for await (const chunk of response as AsyncIterable<Buffer>) {
        heard();
        chunks.push(chunk);
        length += chunk.length;
        if (length > REPLY_BYTES_MAX) break;
      }
    } catch (error) {
      throw this.failure(`broke off its reply: ${(error as Error).message}`);
    }
    if (length > REPLY_BYTES_MAX) {
      const what = `sent a batch of more than [${REPLY_BYTES_MAX >> 20}mb]: use a smaller [size]`;
      throw this.failure(what, 400, 'illegal_argument_exception');
    }
    const { statusCode: status = 500 } = response;
    const body = Buffer.concat(chunks);
    if (status < 300) return body;
    if (status < 400)
      throw this.failure(`answered [${status}], and redirects are not followed`, 500, 'status_exception');
    const quoted = body.toString('utf8', 0, QUOTED_BYTES_MAX);
    throw this.failure(`answered [${status}]: ${quoted}`, Math.min(status, 500), 'status_exception');
  }
}

function headersOf({ username, password, headers }: RemoteSource): Record<string, string> {
  if (username !== undefined && password === undefined)
    throw validationFailed('reindex from remote source included username but not password');
  if (password !== undefined && username === undefined)
    throw validationFailed('reindex from remote source included password but not username');
  for (const [name, value] of headers) {
    try {
      http.validateHeaderName(name);
      http.validateHeaderValue(name, value);
    } catch {
      throw illegalArgument('[headers] has a name or a value that HTTP does not allow');
    }
  }
  const credentials = Buffer.from(`${username}:${password}`).toString('base64');
  return { ...Object.fromEntries(headers), ...(username !== undefined && { authorization: `Basic ${credentials}` }) };
}
