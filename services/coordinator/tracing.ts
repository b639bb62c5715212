// Carries a request's `X-Opaque-Id` on to the calls that serve it. AsyncLocalStorage would do that unasked, but on
// Node 20 it slows every promise of the process.
import type { Call, Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { CoordinatorContext } from './context.js';

type Methods = Record<string, (request: unknown, call?: Call) => Promise<unknown>>;

/** What other services are told of the client: its id, and not its credentials. */
export function traceOf(call: Call | undefined): Call['caller'] {
  const opaqueId = call?.caller?.opaqueId;
  return opaqueId === undefined ? undefined : { opaqueId };
}

/** The context, with a transport that puts the id of `call` on every call that is made through it. */
export function onBehalfOf(context: CoordinatorContext, call: Call | undefined): CoordinatorContext {
  const caller = traceOf(call);
  if (caller === undefined) return context;
  const plain = context.transport;
  const transport: Transport = {
    connect: (definition, address) =>
      wrapMethods(plain.connect(definition, address), (name, service) => (request, own) => {
        return service[name](request, { ...own, caller: own?.caller ?? caller });
      }),
    serve: (definition, service) => plain.serve(definition, service),
    disconnect: (address) => plain.disconnect(address),
  };
  return { ...context, transport };
}

/** For a service that keeps no state: a request with an id is served by one that is made for it. */
export function traced<Definition extends ServiceDefinition>(
  context: CoordinatorContext,
  create: (context: CoordinatorContext) => Service<Definition>,
): Service<Definition> {
  return wrapMethods(create(context), (name, shared) => (request, call) => {
    const own = onBehalfOf(context, call);
    return (own === context ? shared : (create(own) as Methods))[name](request, call);
  });
}

function wrapMethods<Definition extends ServiceDefinition>(
  service: Service<Definition>,
  wrap: (name: string, service: Methods) => Methods[string],
): Service<Definition> {
  const methods = Object.keys(service).map((name) => [name, wrap(name, service as Methods)]);
  return Object.fromEntries(methods) as Service<Definition>;
}
