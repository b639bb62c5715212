// Every public call passes here, whether it came by REST, by gRPC or from a task. So rights are enforced once.
import type { Call, Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { Transport } from '#shared/rpc/transport.js';
import { admit } from '#shared/security/access/admit.js';
import type { CoordinatorContext } from '../context.js';
import { Demands } from './demands.js';
import { ruleFor } from './rules.js';

type Method = (request: unknown, call?: Call) => Promise<unknown>;

/** The context's transport, whose public services answer only those who may call them. */
export function guarded(context: CoordinatorContext): Transport {
  const { transport } = context;
  return {
    connect: (definition, address) => transport.connect(definition, address),
    disconnect: (address) => transport.disconnect(address),
    serve<Definition extends ServiceDefinition>(definition: Definition, service: Service<Definition>) {
      if (!definition.fullName.startsWith('pleiad.v1.')) return transport.serve(definition, service);
      const methods = Object.keys(definition.methods).map((name) => [
        name,
        guard(context, definition, name, service[name] as Method),
      ]);
      transport.serve(definition, Object.fromEntries(methods) as Service<Definition>);
    },
  };
}

function guard(context: CoordinatorContext, definition: ServiceDefinition, name: string, method: Method): Method {
  const { view, authenticator, runtime } = context;
  const rule = ruleFor(definition, name);
  const checked: Method = async (request, unchecked) => {
    const call = await admit(view, authenticator, unchecked);
    return method(rule(request, new Demands(call.access, runtime.clock.now())) ?? request, call);
  };
  if (authenticator !== undefined) return checked;
  // A gateway may have asked for credentials, though this node does not.
  return (request, call) => (call?.caller?.identity === undefined ? method(request, call) : checked(request, call));
}
