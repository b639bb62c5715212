// Damage that is done while the node runs.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';
import { flipBit, shardFolder } from './disks/files.js';

const DAMAGE = { flipped: (path) => flipBit(path, 20), missing: (path) => rm(path) };

it('a primary whose commit is damaged writes another, from which a replica recovers', async () => {
  const cluster = await startCluster({ nodes: { a: {}, b: { 'node.roles': 'data' } }, discovery: 'seed_hosts' });
  onTestFinished(() => cluster.dispose());
  const { http } = cluster;
  for (const [index, damage] of Object.entries(DAMAGE)) {
    await http.ok('PUT', `/${index}`, { settings: { number_of_replicas: 0, 'routing.allocation.require._name': 'a' } });
    await http.ok('PUT', `/${index}/_doc/1`, {});
    await http.ok('POST', `/${index}/_flush`);
    await damage(join(await shardFolder(http, cluster.node('a'), index), 'commit'));

    await http.ok('PUT', `/${index}/_settings`, { number_of_replicas: 1, 'routing.allocation.require._name': null });
    await http.ok('GET', `/_cluster/health/${index}?wait_for_status=green&timeout=15s`);
    expect(await eventually(() => http.ok('GET', `/${index}/_doc/1?preference=_only_nodes:b`))).toMatchObject({
      found: true,
    });
  }
});
