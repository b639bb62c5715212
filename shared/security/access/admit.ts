import assert from 'node:assert';
import type { ClusterView } from '../../cluster/cluster-view.js';
import type { Call } from '../../rpc/service.js';
import { type Access, accessOf } from './access.js';
import { SYSTEM } from './accounts.js';
import type { Authenticator } from './authenticator.js';

/** The call, with its caller's rights. Its credentials go no further than here. */
export async function admit(
  view: ClusterView,
  authenticator: Authenticator | undefined,
  call: Call | undefined,
): Promise<Call & { access: Access }> {
  const identity = call?.caller?.identity ?? (await authenticator?.identify(call?.caller?.authorization));
  assert(identity !== undefined, "the call is nobody's, and the node checks no credentials");
  return { ...call, caller: { opaqueId: call?.caller?.opaqueId, identity }, access: accessOf(view, identity) };
}

/** For work that the cluster does on its own behalf, whoever set it off. */
export function asSystem(call?: Call): Call {
  return { ...call, caller: { opaqueId: call?.caller?.opaqueId, identity: SYSTEM }, access: undefined };
}

type Method = (request: never, call?: Call) => Promise<unknown>;

/** A service all of whose calls are such work. */
export function calledAsSystem<Methods extends Readonly<Record<string, Method>>>(service: Methods): Methods {
  const wrap =
    (method: Method): Method =>
    (request, call) =>
      method(request, asSystem(call));
  return Object.fromEntries(Object.entries(service).map(([name, method]) => [name, wrap(method)])) as Methods;
}
