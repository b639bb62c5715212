import type { Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { CoordinatorContext } from './context.js';

/** A public service of this coordinator, entered as a client's request would enter it. */
export function ownService<Definition extends ServiceDefinition>(
  { transport, view }: CoordinatorContext,
  definition: Definition,
): Service<Definition> {
  return transport.connect(definition, view.localNode.transportAddress);
}
