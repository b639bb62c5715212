import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { PleiadError } from '#shared/errors/error.js';
import { PLAIN, renderThrown } from './presentation.js';
import { send } from './response.js';

/** What pages of other origins may do. */
export interface CorsPolicy {
  readonly allowsOrigin: (origin: string) => boolean;
  readonly methods: readonly string[];
  readonly headers: readonly string[];
  readonly exposedHeaders: readonly string[];
  readonly allowsCredentials: boolean;
  readonly maxAgeSeconds: number;
}

export interface BrowserPolicy {
  /** The names, in lower case, that the node goes by besides `localhost` and its addresses. Undefined if any will do. */
  readonly allowsHost?: (name: string) => boolean;
  readonly cors?: CorsPolicy;
}

const HOST_AND_PORT = /^(?:\[(?<ipv6>[^\]]*)\]|(?<name>[^:]*?)\.?)(?::\d*)?$/;

/**
 * Keeps foreign web pages out. A page can send requests to any address, and its browser then says where they come from.
 * Or it can point its own name at this node's address, and then the Host header gives it away.
 */
export class BrowserGuard {
  /** Nearly every request names the same host as the one before. */
  private lastAllowedHost: string | undefined;

  constructor(private readonly policy: BrowserPolicy) {}

  /** False if the request has been answered here. */
  lets(request: IncomingMessage, response: ServerResponse): boolean {
    const { headers } = request;
    const { host } = headers;
    if (host !== this.lastAllowedHost && host !== undefined) {
      if (!this.isOwnHost(host)) return refuse(response, `the host [${host}] is not in [http.allowed_hosts]`);
      this.lastAllowedHost = host;
    }
    return !isFromForeignPage(headers) || this.letsForeign(request, response);
  }

  private isOwnHost(host: string): boolean {
    const { allowsHost } = this.policy;
    if (allowsHost === undefined) return true;
    const { ipv6, name = ipv6 ?? '' } = HOST_AND_PORT.exec(host.toLowerCase())?.groups ?? {};
    return isIP(name) !== 0 || name === 'localhost' || name.endsWith('.localhost') || allowsHost(name);
  }

  private letsForeign({ method = '', headers }: IncomingMessage, response: ServerResponse): boolean {
    const { cors } = this.policy;
    const { origin } = headers;
    if (origin === undefined) return refuse(response, 'a page of another origin may not embed a reply');
    if (!cors?.allowsOrigin(origin)) {
      return refuse(
        response,
        `the origin [${origin}] is not allowed: see [http.cors.enabled] and [http.cors.allow-origin]`,
      );
    }
    const intended = method === 'OPTIONS' ? headers['access-control-request-method'] : undefined;
    if (!cors.methods.includes(intended ?? method)) {
      return refuse(response, `the method [${intended ?? method}] is not in [http.cors.allow-methods]`);
    }
    response.setHeader('Access-Control-Allow-Origin', origin).setHeader('Vary', 'Origin');
    if (cors.allowsCredentials) response.setHeader('Access-Control-Allow-Credentials', 'true');
    if (intended !== undefined) return answerPreflight(response, cors);
    response.setHeader('Access-Control-Expose-Headers', cors.exposedHeaders.join(','));
    return true;
  }
}

/** No page can set or remove these headers. Older browsers send no Sec-Fetch-*, nor do any to a name on plain HTTP. */
function isFromForeignPage(headers: IncomingHttpHeaders): boolean {
  const { origin, 'sec-fetch-site': site } = headers;
  if (site === undefined) return origin !== undefined && origin.replace(/^https?:\/\//, '') !== headers.host;
  if (site === 'same-origin' || site === 'none') return false;
  // Following a link is the user's doing, and shows the page nothing. A form that posts has an origin.
  return origin !== undefined || headers['sec-fetch-dest'] !== 'document';
}

function answerPreflight(response: ServerResponse, { methods, headers, maxAgeSeconds }: CorsPolicy): false {
  response.writeHead(200, {
    'Access-Control-Allow-Methods': methods.join(','),
    'Access-Control-Allow-Headers': headers.join(','),
    'Access-Control-Max-Age': maxAgeSeconds,
    'Content-Length': 0,
  });
  response.end();
  return false;
}

function refuse(response: ServerResponse, reason: string): false {
  send(response, renderThrown(new PleiadError(403, 'security_exception', reason), PLAIN));
  return false;
}
