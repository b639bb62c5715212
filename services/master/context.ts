import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Facts } from './allocation/facts.js';
import type { Leadership } from './coordination/leadership.js';

/** What the parts of a running master share. */
export interface MasterContext {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly view: ClusterView;
  readonly leadership: Leadership;
  facts(): Facts;
}
