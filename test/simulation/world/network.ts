import type { Broadcast, Topic } from '#shared/cluster/broadcast.js';
import { asPleiadError } from '#shared/errors/error.js';
import type { Call, Service, ServiceDefinition } from '#shared/rpc/service.js';
import { disconnected, timedOut, type Transport } from '#shared/rpc/transport.js';
import { type Deferred, deferred } from '#shared/runtime/serial.js';
import type { Process } from './process.js';
import type { Scheduler } from './scheduler.js';

const HOP_MS = 0.5;
const RETRANSMIT_MS = 700;
const DUPLICATE_DELAY_MS = 300;

type Methods = Record<string, (request: unknown, call?: Call) => Promise<unknown>>;

interface Endpoint {
  readonly address: string;
  readonly process: Process;
  readonly services: Map<string, Methods>;
  readonly listeners: Map<Topic, (message: Uint8Array) => void>;
}

interface OpenCall extends Deferred<unknown> {
  readonly from: Endpoint;
  readonly to: string;
}

/** Carries calls and broadcasts: late, out of order, twice or never. */
export class Network {
  duplicateChance = 0;
  broadcastLossChance = 0;
  /** Sees each request that is sent to another node. */
  onRequest = (_method: string, _request: unknown): void => {};
  /** Sees each error that a handler throws. */
  onError = (_error: unknown): void => {};

  private readonly endpoints = new Map<string, Endpoint>();
  private readonly cuts = new Set<string>();
  private readonly open = new Set<OpenCall>();

  constructor(private readonly scheduler: Scheduler) {}

  /** In one direction. A cut that is noticed breaks the calls under way, where another leaves them to time out. */
  cut(from: string, to: string, isNoticed: boolean): void {
    if (from === to) return;
    this.cuts.add(`${from}>${to}`);
    for (const call of this.open) {
      if (isNoticed && call.from.address === from && call.to === to) this.break(call, 'there is no route');
    }
  }

  heal(): void {
    this.cuts.clear();
  }

  /** Breaks the connections of a process that has died, or that others now learn has. */
  reset(address: string): void {
    for (const call of this.open) {
      if (!call.from.process.isAlive) this.open.delete(call);
      else if (call.to === address) this.break(call, 'the connection was reset');
    }
  }

  attach(address: string, process: Process): { transport: Transport; broadcast: Broadcast } {
    const self: Endpoint = { address, process, services: new Map(), listeners: new Map() };
    this.reset(address);
    this.endpoints.set(address, self);
    const transport: Transport = {
      serve: ({ fullName }, service) => void self.services.set(fullName, service as Methods),
      connect: <Definition extends ServiceDefinition>({ fullName }: Definition, to: string) =>
        new Proxy({} as Service<Definition>, {
          get: (_, method: string) => (request: unknown, call?: Call) =>
            this.call(self, to, fullName, method, request, call),
        }),
      disconnect: (to) => {
        for (const call of this.open) if (call.from === self && call.to === to) this.break(call, 'the node has left');
      },
    };
    const broadcast: Broadcast = {
      subscribe: (topic, listener) => void self.listeners.set(topic, listener),
      publish: (topic, message) => {
        for (const { address: to, process: receiver, listeners } of this.endpoints.values()) {
          if (this.cuts.has(`${address}>${to}`) || this.scheduler.chance(this.broadcastLossChance)) continue;
          receiver.after(this.scheduler.latency(2 * HOP_MS), () => listeners.get(topic)?.(message));
        }
      },
    };
    return { transport, broadcast };
  }

  private call(
    from: Endpoint,
    to: string,
    service: string,
    method: string,
    request: unknown,
    call?: Call,
  ): Promise<unknown> {
    const handle = async ({ services }: Endpoint): Promise<unknown> => {
      const methods = services.get(service);
      if (methods === undefined) throw disconnected(to, `does not serve [${service}]`);
      return methods[method](request).catch((error: unknown) => {
        this.onError(error);
        throw error;
      });
    };
    if (to === from.address) return handle(from);

    this.onRequest(method, request);
    const open: OpenCall = { ...deferred<unknown>(), from, to };
    const timeoutMs = call?.timeoutMs;
    const timer =
      timeoutMs === undefined ? undefined : from.process.after(timeoutMs, () => open.reject(timedOut(to, timeoutMs)));
    this.open.add(open);
    this.deliver(open, handle, this.scheduler.latency(HOP_MS));
    if (this.scheduler.chance(this.duplicateChance))
      this.deliver(open, handle, this.scheduler.latency(DUPLICATE_DELAY_MS));
    return open.promise.finally(() => {
      timer?.cancel();
      this.open.delete(open);
    });
  }

  private deliver(call: OpenCall, handle: (endpoint: Endpoint) => Promise<unknown>, delayMs: number): void {
    const { from, to } = call;
    const answer = (settle: () => void): void =>
      this.carry(call, to, from.address, this.scheduler.latency(HOP_MS), () => from.process.after(0, settle));
    this.carry(call, from.address, to, delayMs, () => {
      const endpoint = this.endpoints.get(to);
      if (endpoint?.process.isAlive !== true) return answer(() => call.reject(disconnected(to, 'connection refused')));
      endpoint.process.after(0, () => {
        handle(endpoint).then(
          (response) => answer(() => call.resolve(response)),
          (error: unknown) => answer(() => call.reject(asPleiadError(error))),
        );
      });
    });
  }

  /** Across a cut a message is sent again and again, as TCP would, until it gets through or the connection gives up. */
  private carry(call: OpenCall, from: string, to: string, delayMs: number, arrive: () => void): void {
    this.scheduler.after(delayMs, () => {
      if (!this.cuts.has(`${from}>${to}`)) arrive();
      else if (this.scheduler.chance(0.08)) this.break(call, 'the connection timed out');
      else this.carry(call, from, to, RETRANSMIT_MS, arrive);
    });
  }

  private break(call: OpenCall, why: string): void {
    call.from.process.after(this.scheduler.latency(HOP_MS), () => call.reject(disconnected(call.to, why)));
  }
}
