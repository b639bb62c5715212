// Date math in a request's `indices` is resolved as the request comes in, so that all its steps mean the same indices.
import type { IndexSelector } from '#proto/v1/common.js';
import { resolveDatesIn } from '#shared/cluster/names/date-math-names.js';
import type { Call, Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { CoordinatorContext } from '../context.js';

interface Selecting {
  readonly indices?: Partial<IndexSelector>;
}

type Method = (request: Selecting, call?: Call) => Promise<unknown>;

export function resolvingDates({ transport, runtime }: CoordinatorContext): Pick<Transport, 'serve'> {
  const wrap = (method: Method): Method => {
    return async (request, call) => {
      const given = request.indices?.expressions;
      if (!given?.some((expression) => expression.endsWith('>'))) return method(request, call);
      const nowMs = runtime.clock.now();
      const expressions = given.map((expression) => resolveDatesIn(expression, nowMs));
      return method({ ...request, indices: { ...request.indices, expressions } }, call);
    };
  };
  return {
    serve<Definition extends ServiceDefinition>(definition: Definition, service: Service<Definition>) {
      const methods = Object.keys(definition.methods).map((name) => [name, wrap(service[name] as Method)]);
      transport.serve(definition, Object.fromEntries(methods) as Service<Definition>);
    },
  };
}
