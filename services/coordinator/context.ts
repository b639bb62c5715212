import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Authenticator } from '#shared/security/access/authenticator.js';
import type { Settings } from '#shared/settings/setting.js';

/** All that a coordinator knows of the world. */
export interface CoordinatorContext {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly view: ClusterView;
  /** Set if public calls need credentials. */
  readonly authenticator?: Authenticator;
  /** The node's own. */
  readonly settings?: Settings;
}
