import { asPleiadError, PleiadError } from '../../errors/error.js';
import type { Logger } from '../../runtime/runtime.js';
import type { Call, MethodDefinition, Service, ServiceDefinition } from '../service.js';
import { disconnected } from '../transport.js';
import { laneOf, type Lane } from './lanes.js';
import type { Traffic } from './traffic.js';
import { decodeRequest, encodeWithinLimit, pathOf } from './wire.js';

type Handler = (request: unknown, call?: Call) => Promise<unknown>;

interface ServedMethod {
  readonly definition: MethodDefinition;
  readonly lane: Lane;
  readonly handle: Handler;
}

/** The methods that this node serves, by gRPC path. */
export class Dispatcher {
  /** Calls from other processes that a shutdown waits for. Control calls may be pending for ever, and do not count. */
  runningWork = 0;
  private readonly methods = new Map<string, ServedMethod>();
  private draining = false;

  constructor(
    private readonly address: string,
    private readonly traffic: Traffic,
    private readonly log: Logger,
  ) {}

  add(definition: ServiceDefinition, service: Service<ServiceDefinition>): void {
    for (const [name, method] of Object.entries(definition.methods)) {
      const path = pathOf(definition, method);
      const serve: Handler = (request, call) => service[name](request, call);
      const handle = this.log.isLevelEnabled('debug') ? logging(serve, path, this.log) : serve;
      this.methods.set(path, { definition: method, lane: laneOf(definition), handle });
    }
  }

  /** Refuses new work from other processes. Replication goes on, as the writes under way depend on it. */
  startDraining(): void {
    this.draining = true;
  }

  checkAccepting(): void {
    if (this.draining) throw disconnected(this.address, 'the node is stopping');
  }

  /** A call from this process. */
  invoke(path: string, request: unknown, call?: Call): Promise<unknown> {
    try {
      return this.find(path).handle(request, call);
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  /** A call from another process. */
  async dispatch(path: string, request: Buffer, call: Call): Promise<Buffer> {
    this.traffic.received(request);
    const method = this.find(path);
    if (method.lane === 'general' || method.lane === 'remote') this.checkAccepting();
    const work = method.lane === 'control' ? 0 : 1;
    this.runningWork += work;
    try {
      const response = await method.handle(decodeRequest(method.definition, request), call);
      return this.traffic.sent(encodeWithinLimit(method.definition.responseType, response));
    } catch (error) {
      // A bug's stack does not cross the wire.
      if (!(error instanceof PleiadError))
        this.log.error({ err: error, path, opaqueId: call.caller?.opaqueId }, 'a call failed unexpectedly');
      throw error;
    } finally {
      this.runningWork -= work;
    }
  }

  /** A call from another cluster, whose word on who is calling counts for nothing here. */
  async dispatchRemote(path: string, request: Buffer, call: Call): Promise<Buffer> {
    if (this.find(path).lane !== 'remote') {
      throw new PleiadError(403, 'security_exception', `a remote cluster may not call [${path}]`);
    }
    return this.dispatch(path, request, { ...call, caller: { opaqueId: call.caller?.opaqueId } });
  }

  private find(path: string): ServedMethod {
    const method = this.methods.get(path);
    if (!method) throw disconnected(this.address, `does not serve [${path}]`);
    return method;
  }
}

/** Logs the calls that carry an `X-Opaque-Id`, which lets a request be followed from service to service. */
function logging(serve: Handler, path: string, log: Logger): Handler {
  return async (request, call) => {
    const opaqueId = call?.caller?.opaqueId;
    if (opaqueId === undefined) return serve(request, call);
    const startMs = performance.now();
    let failure: string | undefined;
    try {
      return await serve(request, call);
    } catch (error) {
      failure = asPleiadError(error).type;
      throw error;
    } finally {
      log.debug({ opaqueId, path, tookMs: Math.round(performance.now() - startMs), failure }, 'served a call');
    }
  };
}
