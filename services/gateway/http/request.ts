import type { IncomingMessage } from 'node:http';
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import type { Method, RestRequest } from '../route.js';
import type { Claim } from './admission.js';
import { checkMediaType, decodeObject } from './body.js';
import type { RequestParams } from './params.js';

export class HttpRequest implements RestRequest {
  readonly method: Method;
  warnings: Set<string> | undefined;
  private isBodyRead = false;

  constructor(
    private readonly message: IncomingMessage,
    readonly params: RequestParams,
    private readonly body: Buffer,
    private readonly claim: Claim,
  ) {
    this.method = message.method as Method;
  }

  header(name: string): string | undefined {
    return this.message.headers[name]?.toString();
  }

  bytes(): Buffer {
    this.isBodyRead = true;
    // A client that cannot send a body with a GET puts it in the URL. Other methods may write, and so may not.
    const source = this.body.length === 0 && this.method === 'GET' ? this.params.string('source') : undefined;
    if (source === undefined) return this.body;
    checkMediaType(this.params.string('source_content_type'));
    return Buffer.from(source);
  }

  json(): JsonObject | undefined {
    return decodeObject(this.bytes(), parseJson);
  }

  warn(text: string): void {
    (this.warnings ??= new Set()).add(text);
  }

  hold(bytes: number): void {
    this.claim.grow(bytes);
  }

  /** Refuses whatever the route did not read. */
  finish(): void {
    const unread = this.params.unread();
    if (unread.length > 0) {
      const names = unread.map((name) => `[${name}]`).join(', ');
      const noun = unread.length === 1 ? 'parameter' : 'parameters';
      throw illegalArgument(`request [${this.path}] contains unrecognized ${noun}: ${names}`);
    }
    if (this.body.length > 0 && !this.isBodyRead) {
      throw illegalArgument(`request [${this.method} ${this.path}] does not support having a body`);
    }
  }

  get path(): string {
    return (this.message.url ?? '').split('?')[0];
  }
}
