import type { Node } from '#proto/internal/state.js';
import { PleiadError } from '../errors/error.js';
import type { Call, Service, ServiceDefinition } from '../rpc/service.js';
import type { Transport } from '../rpc/transport.js';
import type { ClusterView } from './cluster-view.js';
import { nodesWithRole } from './state.js';

const NODE_WAIT_MS = 5000;

type Methods = Record<string, (request: unknown, call?: Call) => Promise<unknown>>;

/** A service that any node with `role` can give: this node if it has the role, else the others in turn. */
export function serviceOfRole<Definition extends ServiceDefinition>(
  definition: Definition,
  role: 'coordinator' | 'ingest' | 'data',
  transport: Transport,
  view: ClusterView,
): Service<Definition> {
  const isLocal = view.localNode.roles.includes(role);
  let turn = 0;

  async function nextRemoteNode(): Promise<Node> {
    await view.until((state) => nodesWithRole(state, role).length > 0, NODE_WAIT_MS);
    const nodes = nodesWithRole(view.state, role);
    if (nodes.length > 0) return nodes[turn++ % nodes.length];
    const reason = `node [${view.localNode.name}] knows of no node with the [${role}] role`;
    throw new PleiadError(503, 'no_node_available_exception', reason);
  }

  const methodsAt = (node: Node): Methods => transport.connect(definition, node.transportAddress) as Methods;
  const methods: Methods = {};
  for (const name of Object.keys(definition.methods)) {
    methods[name] = isLocal
      ? (request, call) => methodsAt(view.localNode)[name](request, call)
      : async (request, call) => methodsAt(await nextRemoteNode())[name](request, call);
  }
  return methods as Service<Definition>;
}
