// The one place where the services become a node.
import { resolve } from 'node:path';
import { NodeServiceDefinition } from '#proto/internal/node.js';
import { Membership } from '#shared/cluster/membership/membership.js';
import { Repositories } from '#shared/repository/repositories.js';
import { systemDisk, type Disk } from '#shared/runtime/disk.js';
import { sweepGarbage } from '#shared/runtime/garbage.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import { systemClock, systemRandom } from '#shared/runtime/system.js';
import { Authenticator } from '#shared/security/access/authenticator.js';
import { securitySettings } from '#shared/settings/security-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { loadNodeId, lockDataFolder } from './data-folder.js';
import { openBroadcast } from './discovery/open-broadcast.js';
import { seedResolver } from './discovery/seed-hosts.js';
import type { PleiadNode } from './index.js';
import { describeLocalNode } from './local-node.js';
import { createLogger } from './logger.js';
import { openPorts, type Ports } from './ports.js';
import { startRoles, type NodeContext } from './roles.js';
import { nodeSettings } from './settings/node-settings.js';
import { hasRole, isWholeCluster } from './settings/resolve-settings.js';
import { withoutSecrets } from './settings/secrets.js';
import { createNodeService } from './stats/node-service.js';
import { checkLibatomic } from './system-libraries.js';
import { Teardown } from './teardown.js';

const OWN_ELECTION_MS_MAX = 10_000;
const DRAIN_MS_MAX = 10_000;

/** Resolves once the node serves; if it is a whole cluster, once it also leads. A start that fails leaves nothing open. */
export async function startNode(settings: Settings, disk: Disk = systemDisk): Promise<PleiadNode> {
  const log = await createLogger(settings);
  const teardown = new Teardown();
  try {
    return await assemble(settings, { clock: systemClock, random: systemRandom, log }, disk, teardown);
  } catch (error) {
    await teardown.run().catch((err: unknown) => log.error({ err }, 'could not undo a failed start'));
    throw error;
  }
}

async function assemble(settings: Settings, runtime: Runtime, disk: Disk, teardown: Teardown): Promise<PleiadNode> {
  const { log, random } = runtime;
  if (hasRole(settings, 'data')) checkLibatomic();
  const dataPath = resolve(settings.get(nodeSettings.dataPath));
  const lock = await lockDataFolder(dataPath);
  teardown.add(() => lock.close());
  teardown.add(sweepGarbage(planMemory(settings)));
  const id = await loadNodeId(disk, dataPath, random);
  const ports = await openPorts(settings, log, teardown);

  const { transport } = ports;
  const broadcast = await openBroadcast(settings, log, teardown);
  const parts = { settings, runtime, transport, disk, dataPath, broadcast };
  const view = new Membership({
    ...parts,
    localNode: describeLocalNode(id, settings, ports, random),
    clusterName: settings.get(nodeSettings.clusterName),
    seedAddresses: seedResolver(settings.get(nodeSettings.seedHosts), log),
  });
  await view.open();
  const repositories = new Repositories(settings.get(nodeSettings.repositoryPaths));
  const password = settings.get(securitySettings.password);
  const authenticator = password === '' ? undefined : new Authenticator(view, runtime.clock, password);
  const context: NodeContext = { ...parts, view, repositories, authenticator, statsSources: [], interruptions: [] };
  serveNodeStats(context, ports);
  await startRoles(context, teardown);
  view.start();
  teardown.add(() => view.stop());
  if (isWholeCluster(settings)) await awaitOwnElection(context);
  return openForRequests(context, ports, teardown);
}

function serveNodeStats(context: NodeContext, { transport, http }: Ports): void {
  const { runtime, settings, dataPath, view, statsSources } = context;
  statsSources.push(() => ({
    transport: transport.stats(),
    http: http && { ...http.connections.stats(), endpoints: http.gateway.requestStats() },
    discovery: { ...view.updates, pendingStates: 0 },
  }));
  const service = createNodeService({
    clock: runtime.clock,
    settings: withoutSecrets(settings),
    dataPath,
    transportBoundAddresses: [transport.boundAddress],
    httpBoundAddresses: http ? [http.gateway.address] : [],
    sources: statsSources,
  });
  transport.serve(NodeServiceDefinition, service);
}

/** So that the very first request finds a working cluster. */
async function awaitOwnElection({ view, runtime }: NodeContext): Promise<void> {
  if (await view.until(() => view.leader !== undefined, OWN_ELECTION_MS_MAX)) return;
  runtime.log.warn(
    'no master yet: if this data belongs to a larger cluster, set [nats.servers] or [discovery.seed_hosts]',
  );
}

function openForRequests(
  { view, runtime, dataPath, interruptions, authenticator }: NodeContext,
  ports: Ports,
  teardown: Teardown,
): PleiadNode {
  const { transport, http } = ports;
  http?.gateway.serve({ transport, view, authenticator });
  const reportHealth = (): void => transport.reportHealth(view.leader !== undefined);
  const stopReporting = view.subscribe(reportHealth);
  reportHealth();
  // Added last, so done first: the requests under way still need every service.
  teardown.add(async () => {
    runtime.log.info('stopping');
    stopReporting();
    transport.reportHealth(false);
    await Promise.all(interruptions.map((interrupt) => interrupt()));
    await http?.gateway.stop();
    await transport.drain(DRAIN_MS_MAX);
  });

  const { id, roles, version } = view.localNode;
  const addresses = { url: http?.url ?? '', grpcAddress: transport.address };
  runtime.log.info({ ...addresses, roles, id, version, dataPath }, 'started');
  return { ...addresses, stop: () => teardown.run() };
}
