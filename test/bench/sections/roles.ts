import { ONE_PROCESS_PER_ROLE } from '../../harness/process-cluster.js';
import type { Bench, Section } from '../bench.js';
import { Server } from '../client/server.js';
import { prepareSearches } from '../queries/prepare.js';
import { raceSearches } from '../queries/race.js';

/** The peer stays one process. */
export const roles: Section = {
  name: 'roles',
  async run(bench: Bench): Promise<void> {
    const cluster = await bench.startCluster(ONE_PROCESS_PER_ROLE);
    const servers = bench.withPeer(await Server.connect('Pleiad', new URL(cluster.http.url)));
    const sets = await prepareSearches(bench, servers);
    await raceSearches('Searches a second with a process for each role', servers, sets, bench.options);
    await cluster.dispose();
  },
};
