import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { BenchFailure } from '../failure.js';

/** The bytes of an HTTP request, in parts so that servers can share a large body. */
export type EncodedRequest = readonly Buffer[];

const READ_BYTES = 256 * 1024;
const EXCERPT_BYTES = 400;
const SILENCE_MS_MAX = 120_000;
const HEAD_END = Buffer.from('\r\n\r\n');

export function encodePost(url: URL, path: string, contentType: string, body: Buffer): EncodedRequest {
  const headers = `Host: ${url.host}\r\nContent-Type: ${contentType}\r\nContent-Length: ${body.length}`;
  return [Buffer.from(`POST ${path} HTTP/1.1\r\n${headers}\r\n\r\n`), body];
}

/**
 * A keep-alive connection with one request in flight. It shares the processors with the server under test, so it does
 * the least that it can: of a reply it reads the status and the length, and keeps only the start of the body.
 */
export class Connection {
  private readonly socket: Socket;
  private readonly input = Buffer.allocUnsafe(READ_BYTES);
  private readonly bodyStart = Buffer.allocUnsafe(EXCERPT_BYTES);
  private bodyStartBytes = 0;
  private partialHead: Buffer | undefined;
  /** Zero until the reply's head has arrived. */
  private status = 0;
  private bodyBytesLeft = 0;
  private waiting: { resolve(): void; reject(error: Error): void } | undefined;
  private failure: Error | undefined;

  private constructor(private readonly url: URL) {
    this.socket = connect({
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || 80),
      noDelay: true,
      timeout: SILENCE_MS_MAX,
      onread: { buffer: this.input, callback: (length) => this.receive(this.input.subarray(0, length)) },
    });
    this.socket.on('error', (error) => this.fail(`failed: ${error.message}`));
    this.socket.on('close', () => this.fail('closed the connection'));
    this.socket.on('timeout', () => this.fail(`was silent for ${SILENCE_MS_MAX / 1000} s`));
  }

  static async open(url: URL): Promise<Connection> {
    const connection = new Connection(url);
    await once(connection.socket, 'connect');
    return connection;
  }

  /** The start of the last reply's body. */
  get excerpt(): string {
    return this.bodyStart.toString('utf8', 0, this.bodyStartBytes);
  }

  /** Resolves when the whole reply has arrived, and rejects unless its status is 200. */
  send(request: EncodedRequest): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      for (const part of request) this.socket.write(part);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  /** Returns true, which tells the socket to go on reading. */
  private receive(chunk: Buffer): true {
    const body = this.status === 0 ? this.receiveHead(chunk) : chunk;
    if (!body) return true;
    this.bodyStartBytes += body.copy(this.bodyStart, this.bodyStartBytes);
    this.bodyBytesLeft -= body.length;
    if (this.bodyBytesLeft > 0) return true;
    if (this.status === 200) this.waiting?.resolve();
    else this.fail(`answered ${this.status}: ${this.excerpt}`);
    this.status = 0;
    return true;
  }

  /** Returns what follows the head, once the head is whole. */
  private receiveHead(chunk: Buffer): Buffer | undefined {
    const bytes = this.partialHead ? Buffer.concat([this.partialHead, chunk]) : chunk;
    const end = bytes.indexOf(HEAD_END);
    this.partialHead = end < 0 ? Buffer.from(bytes) : undefined;
    if (end < 0) return undefined;
    const head = /^HTTP\/1\.1 (\d+).*?\r\ncontent-length: *(\d+)/is.exec(bytes.toString('latin1', 0, end));
    if (!head) {
      this.fail('answered without a Content-Length, which the benchmark needs');
      return undefined;
    }
    this.status = Number(head[1]);
    this.bodyBytesLeft = Number(head[2]);
    this.bodyStartBytes = 0;
    return bytes.subarray(end + HEAD_END.length);
  }

  private fail(what: string): void {
    this.failure ??= new BenchFailure(`${this.url.origin} ${what}`);
    this.waiting?.reject(this.failure);
    this.close();
  }
}

/** Runs a client on each of several connections, and returns the seconds until the last had finished. */
export async function timeClients(
  url: URL,
  count: number,
  client: (connection: Connection) => Promise<void>,
): Promise<number> {
  const connections: Connection[] = [];
  try {
    while (connections.length < count) connections.push(await Connection.open(url));
    const startMs = performance.now();
    await Promise.all(connections.map(client));
    return (performance.now() - startMs) / 1000;
  } finally {
    for (const connection of connections) connection.close();
  }
}
