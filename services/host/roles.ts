// Each role's code is imported only by a node that has the role.
import { RepositoryProbeServiceDefinition } from '#proto/internal/snapshots.js';
import type { Broadcast } from '#shared/cluster/broadcast.js';
import type { Membership } from '#shared/cluster/membership/membership.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { createProbeService } from '#shared/repository/probe.js';
import type { Repositories } from '#shared/repository/repositories.js';
import type { GrpcTransport } from '#shared/rpc/grpc/grpc-transport.js';
import type { Disk } from '#shared/runtime/disk.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Authenticator } from '#shared/security/access/authenticator.js';
import type { Settings } from '#shared/settings/setting.js';
import { nodeSettings } from './settings/node-settings.js';
import { hasRole, isWholeCluster } from './settings/resolve-settings.js';
import type { StatsSource } from './stats/node-service.js';
import type { Teardown } from './teardown.js';

/** What the services are made from. Each takes the part that it needs. */
export interface NodeContext {
  readonly settings: Settings;
  readonly runtime: Runtime;
  readonly transport: GrpcTransport;
  readonly broadcast: Broadcast;
  readonly view: Membership;
  readonly disk: Disk;
  readonly dataPath: string;
  readonly repositories: Repositories;
  /** Absent if the node asks for no credentials. */
  readonly authenticator?: Authenticator;
  /** Each part adds what it measures. */
  readonly statsSources: StatsSource[];
  /** The first steps of a stop: they end the work that would outlast the wait for requests under way. */
  readonly interruptions: (() => Promise<void>)[];
}

/** The master comes last, so that whatever it decides finds the node's other services there. */
export async function startRoles(context: NodeContext, teardown: Teardown): Promise<void> {
  const { settings } = context;
  if (hasRole(settings, 'ingest')) await startIngestRole(context, teardown);
  if (hasRole(settings, 'coordinator')) await startCoordinatorRole(context);
  else await relayRemoteClusters(context);
  if (hasRole(settings, 'data') || hasRole(settings, 'master')) {
    const { transport, repositories, view } = context;
    transport.serve(RepositoryProbeServiceDefinition, createProbeService(repositories, view.localNode.id));
  }
  if (hasRole(settings, 'data')) await startDataRole(context, teardown);
  if (hasRole(settings, 'master')) await startMasterRole(context, teardown);
}

async function startIngestRole(context: NodeContext, teardown: Teardown): Promise<void> {
  const { startIngest } = await import('../ingest/index.js');
  const ingest = startIngest(context);
  teardown.add(() => ingest.stop());
  context.statsSources.push(() => ingest.stats());
}

async function startCoordinatorRole(context: NodeContext): Promise<void> {
  const { startCoordinator, createStreamService, StreamServiceDefinition } = await import('../coordinator/index.js');
  const coordinator = startCoordinator(context);
  context.transport.serveStreams(StreamServiceDefinition, createStreamService(context));
  context.statsSources.push(() => coordinator.stats());
  context.interruptions.push(() => coordinator.interrupt());
}

/** So that a node of any role can be another cluster's seed. */
async function relayRemoteClusters({ transport, view }: NodeContext): Promise<void> {
  const { CrossClusterServiceDefinition: definition } = await import('#proto/internal/remote.js');
  transport.serve(definition, serviceOfRole(definition, 'coordinator', transport, view));
}

async function startDataRole(context: NodeContext, teardown: Teardown): Promise<void> {
  const { startData } = await import('../data/index.js');
  const data = await startData(context);
  teardown.add(() => data.stop());
  context.statsSources.push(() => data.stats());
}

async function startMasterRole(context: NodeContext, teardown: Teardown): Promise<void> {
  const { settings, view } = context;
  const [{ openCoordination }, { startMaster }] = await Promise.all([
    import('../master/coordination/index.js'),
    import('../master/index.js'),
  ]);
  const initialMasterNodes = isWholeCluster(settings)
    ? [view.localNode.name]
    : settings.get(nodeSettings.initialMasterNodes);
  const coordination = await openCoordination({ ...context, membership: view, initialMasterNodes });
  teardown.add(() => coordination.stop());
  const master = startMaster({ ...context, coordinate: (placement) => coordination.start(placement) });
  teardown.add(() => master.stop());
  context.statsSources.push(() => ({
    discovery: { ...view.updates, pendingStates: Number(coordination.hasPendingState) },
  }));
}
