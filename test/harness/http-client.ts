export interface HttpReply<Body> {
  readonly status: number;
  /** Parsed if the reply is JSON, and its text otherwise. */
  readonly body: Body;
}

const TIMEOUT_MS = 90_000;

/** A JSON client for tests. A string body is sent as it is, and an array as one line for each item. */
export class HttpClient {
  constructor(
    readonly url: string,
    private readonly headers: Readonly<Record<string, string>> = {},
  ) {}

  async request<Body = unknown>(method: string, path: string, body?: object | string): Promise<HttpReply<Body>> {
    const response = await fetch(this.url + path, {
      method,
      headers: { 'content-type': Array.isArray(body) ? 'application/x-ndjson' : 'application/json', ...this.headers },
      body: body === undefined ? undefined : encode(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: (isJson ? JSON.parse(text) : text) as Body };
  }

  /** The body of a reply that must be a success. */
  async ok<Body = unknown>(method: string, path: string, body?: object | string): Promise<Body> {
    const reply = await this.request<Body>(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
}

/** The value of an `Authorization` header. */
export function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

function encode(body: object | string): string {
  if (typeof body === 'string') return body;
  return Array.isArray(body) ? body.map((line) => `${JSON.stringify(line)}\n`).join('') : JSON.stringify(body);
}
