import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { SecureContextOptions } from 'node:tls';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Call } from '#shared/rpc/service.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { admit } from '#shared/security/access/admit.js';
import type { Backend } from '../backend.js';
import { isTypeName } from '../dialect/mapping-types.js';
import type { Method, Route } from '../route.js';
import type { Admission, Claim } from './admission.js';
import { weighJson } from './body-weight.js';
import { hasBody, NO_BYTES, readBody } from './body.js';
import { BrowserGuard, type BrowserPolicy } from './browser-guard.js';
import { type PathParts, type Query, RequestParams } from './params.js';
import { PLAIN, readPresentation, type Rendered, renderReply, renderThrown } from './presentation.js';
import { HttpRequest } from './request.js';
import { RequestMonitor } from './request-monitor.js';
import { send, setWarnings } from './response.js';

const METHODS: readonly Method[] = ['GET', 'HEAD', 'POST', 'PUT', 'DELETE'];
/** Node's limit on a request's head is the only one that a part of the path needs. */
const PATH_PART_LENGTH_MAX = 16 * 1024;
const RECEIVE_MS_MAX = 600_000;
const DRAIN_MS_MAX = 10_000;

export interface PortSecurity {
  /** Without it, the port speaks plain HTTP. */
  readonly tls?: SecureContextOptions;
  readonly browsers: BrowserPolicy;
}

/** Fastify routes and manages connections. Bodies and replies bypass it: they are bytes that it has no need to see. */
export class RestServer {
  readonly monitor: RequestMonitor;
  private readonly app: FastifyInstance;
  private backend: Backend | undefined;
  private readonly served: Promise<Backend | undefined>;
  private settleServed: (backend: Backend | undefined) => void = () => {};
  private isDraining = false;

  constructor(
    routes: readonly Route[],
    private readonly log: Logger,
    private readonly admission: Admission,
    { tls, browsers }: PortSecurity,
  ) {
    this.monitor = new RequestMonitor(log);
    this.served = new Promise((resolve) => (this.settleServed = resolve));
    this.app = Fastify({
      https: tls ?? null,
      exposeHeadRoutes: false,
      schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
      return503OnClosing: false,
      requestTimeout: RECEIVE_MS_MAX,
      routerOptions: { ignoreTrailingSlash: true, maxParamLength: PATH_PART_LENGTH_MAX },
      frameworkErrors: (error, _request, reply) => send(reply.raw, renderThrown(illegalArgument(error.message), PLAIN)),
    });
    const guard = new BrowserGuard(browsers);
    this.app.addHook('onRequest', ({ raw }, reply, proceed) => {
      if (guard.lets(raw, reply.raw)) proceed();
    });
    for (const method of METHODS) this.app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
    for (const route of routes) this.add(route);
    this.app.setNotFoundHandler((request, reply) => this.refuseUnrouted(request, reply.hijack().raw));
  }

  async listen(host: string, port: number): Promise<AddressInfo> {
    try {
      await this.app.listen({ host, port });
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const why = code === 'EADDRINUSE' ? 'the port is already in use; choose another with http.port' : message;
      throw new PleiadError(500, 'bind_http_exception', `cannot serve HTTP on ${host}:${port}: ${why}`);
    }
    return this.app.server.address() as AddressInfo;
  }

  serve(backend: Backend): void {
    this.backend = backend;
    this.settleServed(backend);
  }

  async stop(): Promise<void> {
    this.isDraining = true;
    this.settleServed(undefined);
    const cutOff = setTimeout(() => this.app.server.closeAllConnections(), DRAIN_MS_MAX);
    await this.app.close();
    clearTimeout(cutOff);
  }

  private add(route: Route): void {
    for (const endpoint of route.endpoints) {
      const handler = (request: FastifyRequest, reply: FastifyReply): void => {
        const response = reply.hijack().raw;
        if (isFalseMatch(request.params as PathParts)) return this.refuseUnrouted(request, response);
        const startMs = performance.now();
        const record = (): void => this.monitor.record(endpoint, response, performance.now() - startMs);
        void this.answer(route, request, response).then(record);
      };
      const [method, url] = endpoint.split(' ');
      this.app.route({ method, url, handler });
    }
  }

  private async answer(route: Route, { raw, params, query }: FastifyRequest, response: ServerResponse): Promise<void> {
    const cancellation = new CancellationSource();
    response.on('close', () => response.writableEnded || cancellation.cancel());
    let claim: Claim | undefined;
    let presentation = PLAIN;
    let rendered: Rendered;
    try {
      const parameters = new RequestParams(params as PathParts, query as Query);
      presentation = readPresentation(parameters);
      const backend = this.backend ?? (await this.firstBackend());
      let call: Call = { cancellation, caller: callerOf(raw) };
      // Before the body is read, so that a stranger costs no memory.
      if (backend.authenticator !== undefined) call = await admit(backend.view, backend.authenticator, call);
      claim = this.admission.open();
      const body = hasBody(raw) ? await admitBody(route, raw, claim) : NO_BYTES;
      const request = new HttpRequest(raw, parameters, body, claim);
      const work = route.prepare(request);
      request.finish();
      if (request.warnings !== undefined) setWarnings(response, request.warnings);
      rendered = renderReply(await work(backend, call), presentation);
    } catch (error) {
      if (!(error instanceof PleiadError))
        this.log.error(
          { err: error, url: raw.url, opaqueId: raw.headers['x-opaque-id'] },
          'a request failed unexpectedly',
        );
      rendered = renderThrown(error, presentation);
    }
    claim?.release();
    if (this.isDraining) response.setHeader('Connection', 'close');
    send(response, rendered);
  }

  private async firstBackend(): Promise<Backend> {
    const backend = await this.served;
    if (backend === undefined) throw new PleiadError(503, 'node_closed_exception', 'the node stopped while starting');
    return backend;
  }

  private refuseUnrouted({ method, url }: FastifyRequest, response: ServerResponse): void {
    const allowed = METHODS.filter((other) => {
      const found = this.app.findRoute({ method: other, url });
      return found !== null && !isFalseMatch(found.params);
    });
    const what = `uri [${url}] and method [${method}]`;
    if (allowed.length === 0) {
      return send(response, renderReply({ status: 400, json: { error: `no handler found for ${what}` } }, PLAIN));
    }
    const json = { error: `Incorrect HTTP method for ${what}, allowed: [${allowed.join(', ')}]`, status: 405 };
    response.setHeader('Allow', allowed.join(','));
    send(response, renderReply({ status: 405, json }, PLAIN));
  }
}

async function admitBody({ weighBody = weighJson }: Route, message: IncomingMessage, claim: Claim): Promise<Buffer> {
  const body = await readBody(message, claim);
  claim.grow(weighBody(body));
  return body;
}

function callerOf({ headers }: IncomingMessage): Call['caller'] {
  return { opaqueId: headers['x-opaque-id'] as string | undefined, authorization: headers.authorization };
}

/** The router lets a part match anything. But `DELETE /` names no index, and `/_ml/jobs/1` no index with a type. */
function isFalseMatch(parts: PathParts): boolean {
  for (const name in parts) if (parts[name] === '') return true;
  const { index, type } = parts;
  if (index === undefined || type === undefined) return false;
  return !isTypeName(type) || (index.startsWith('_') && index !== '_all');
}

/** Stands in for Fastify's schema compilers, which no route needs and which take longer to load than Fastify itself. */
function noSchemas(): never {
  throw new Error('routes have no schemas');
}
