// The three REST calls of a load.
import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { request as httpRequest, type IncomingMessage, STATUS_CODES } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import type { Connection } from './options.js';
import { LoadError } from './row.js';
import type { FieldTypes } from './table/columns.js';

/** Longer than a node waits for a shard. */
const SILENCE_MS_MAX = 5 * 60_000;
const REPLY_BYTES_MAX = 128 * 1024 * 1024;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/;

export interface ErrorJson {
  readonly type?: string;
  readonly reason?: string;
  readonly caused_by?: ErrorJson;
}

export interface BulkItem {
  readonly status: number;
  readonly result?: string;
  readonly error?: ErrorJson;
}

export interface Reply<Body = unknown> {
  readonly status: number;
  /** Undefined if it is not JSON, as from a proxy. */
  readonly body?: Body & { readonly error?: ErrorJson };
}

interface Mapping {
  readonly type?: string;
  readonly properties?: Record<string, Mapping>;
}

/** The connection failed once it was open, so the node may have acted on the request. */
export class NoAnswer extends LoadError {}

export class IndexClient {
  private hasAnswered = false;

  static async create(connection: Connection, index: string): Promise<IndexClient> {
    const ca = connection.caPath === undefined ? undefined : await readAuthority(connection.caPath);
    return new IndexClient(connection, index, ca);
  }

  private constructor(
    private readonly connection: Connection,
    private readonly index: string,
    private readonly ca: Buffer | undefined,
  ) {}

  bulk(body: string, pipeline: string | undefined): Promise<Reply<{ items?: Record<string, BulkItem>[] }>> {
    return this.call('POST', pipeline === undefined ? '_bulk' : `_bulk?pipeline=${encodeURIComponent(pipeline)}`, body);
  }

  refresh(): Promise<Reply> {
    return this.call('POST', '_refresh');
  }

  mappings(): Promise<Reply<Record<string, { mappings?: Mapping }>>> {
    return this.call('GET', '_mapping');
  }

  private call<Body>(method: string, endpoint: string, body?: string): Promise<Reply<Body>> {
    const { url, authorization } = this.connection;
    const isSecure = url.protocol === 'https:';
    const options: RequestOptions = {
      method,
      path: `${url.pathname.replace(/\/$/, '')}/${encodeURIComponent(this.index)}/${endpoint}`,
      headers: { ...(body && { 'content-type': 'application/x-ndjson' }), ...(authorization && { authorization }) },
      ca: this.ca,
      timeout: SILENCE_MS_MAX,
      // A kept connection may be closed just as it is used, which would leave a batch in doubt.
      agent: false,
    };
    return new Promise((resolve, reject) => {
      let isOpen = false;
      const fail = (error: NodeJS.ErrnoException): void => {
        const problem = `${url.origin}: ${error.message.trim() || error.code}${this.adviceOn(error)}`;
        reject(isOpen ? new NoAnswer(`no answer from ${problem}`) : new LoadError(`cannot reach ${problem}`));
      };
      const request = (isSecure ? httpsRequest : httpRequest)(url, options);
      request.on('socket', (socket) => socket.once(isSecure ? 'secureConnect' : 'connect', () => (isOpen = true)));
      request.on('timeout', () => request.destroy(new Error('timed out')));
      request.on(
        'response',
        (response) =>
          void readReply<Body>(response)
            .then(resolve, fail)
            .finally(() => request.destroy()),
      );
      request.once('response', () => (this.hasAnswered = true));
      request.on('error', fail);
      // Without it a node that refuses early closes the connection, and the write fails before its reply is read.
      request.setHeader('connection', 'keep-alive');
      request.end(body);
    });
  }

  private adviceOn({ code = '' }: NodeJS.ErrnoException): string {
    if (UNTRUSTED.test(code)) return '. Give its certificate authority with --ca';
    const mayNeedTls = code === 'ECONNRESET' && !this.hasAnswered && this.connection.url.protocol === 'http:';
    return mayNeedTls ? '. If it has TLS, its URL begins with https://' : '';
  }
}

/** Behind an alias or a data stream, the index that is listed last decides. */
export function fieldTypesOf(indices: Record<string, { mappings?: Mapping }>): FieldTypes {
  const types = new Map<string, string>();
  const visit = ({ properties = {} }: Mapping, prefix: string): void => {
    for (const [name, field] of Object.entries(properties)) {
      if (field.type !== undefined) types.set(prefix + name, field.type);
      visit(field, `${prefix}${name}.`);
    }
  };
  for (const index of Object.values(indices)) visit(index?.mappings ?? {}, '');
  return types;
}

export function describeError(error: ErrorJson): string {
  const own = error.reason ?? error.type ?? 'no reason given';
  return error.caused_by === undefined ? own : `${own}: ${describeError(error.caused_by)}`;
}

export function describeReply({ status, body }: Reply): string {
  const answer = `the node answered ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
  if (status === 401) return `${answer}: it needs a valid --user or --api-key`;
  return body?.error?.reason === undefined ? answer : `${answer}: ${describeError(body.error)}`;
}

async function readReply<Body>(response: IncomingMessage): Promise<Reply<Body>> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > REPLY_BYTES_MAX) throw new Error(`the reply is longer than ${REPLY_BYTES_MAX} bytes`);
    chunks.push(chunk);
  }
  const status = response.statusCode ?? 0;
  try {
    return { status, body: JSON.parse(Buffer.concat(chunks).toString()) as Reply<Body>['body'] };
  } catch {
    return { status };
  }
}

/** TLS would pass over a file without a certificate, and then blame the node's. */
async function readAuthority(path: string): Promise<Buffer> {
  const pem = await readFile(path);
  try {
    new X509Certificate(pem.toString());
  } catch {
    throw new LoadError(`[${path}] holds no certificate in PEM`);
  }
  return pem;
}
