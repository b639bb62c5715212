import type { Broadcast } from '#shared/cluster/broadcast.js';
import type { Membership } from '#shared/cluster/membership/membership.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Acceptor } from './acceptor.js';

export interface CoordinationContext {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly broadcast: Broadcast;
  readonly membership: Membership;
  readonly acceptor: Acceptor;
}
