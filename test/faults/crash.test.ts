// One node dies at seeded moments of its work. FAULT_SEED=n tries others.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { Random } from '../bench/random.js';
import { startNodeProcess } from '../harness/node-process.js';
import { onLossyDisk } from './disks/launchers.js';
import { dropUnsynced } from './disks/lossy-disk.js';
import { Workload } from './workload/workload.js';

const SEED = Number(process.env.FAULT_SEED ?? 1);
const SETTINGS = { number_of_shards: 2, number_of_replicas: 0 };

/** What the node is asked to do over and over beside the writes, so that its end comes in the middle of it. */
const CHORES = {
  'a bulk load': [],
  'a refresh': ['_refresh'],
  'a flush': ['_flush'],
  'a merge': ['_forcemerge?max_num_segments=1&flush=false'],
  'all of them': ['_refresh', '_flush', '_forcemerge?max_num_segments=1'],
};

async function startNode(launcher?) {
  const node = await startNodeProcess({ 'node.ballast.size': '64kb' }, launcher);
  onTestFinished(() => node.dispose());
  return node;
}

async function repeatUntilDeath(node, path) {
  while (node.pid !== undefined) await node.http.request('POST', path).catch(() => sleep(5));
}

async function crashDuringEachChore(node, afterDeath) {
  const random = new Random(SEED);
  const workload = await Workload.create(node.http, 'stars', SETTINGS, SEED);
  for (const [moment, paths] of Object.entries(CHORES)) {
    const chores = paths.map((path) => repeatUntilDeath(node, `/stars/${path}`));
    await workload.advance(random.between(10, 40));
    await sleep(random.between(0, 50));
    await node.kill();
    await Promise.all([workload.pause(), ...chores]);
    afterDeath(node.dataPath);

    // The next death comes while it recovers from this one.
    if (paths.length > 1) {
      await node.start();
      await sleep(random.between(0, 100));
      await node.kill();
      afterDeath(node.dataPath);
    }
    await node.start();
    expect(await workload.audit(), `during ${moment}, with seed ${SEED}`).toEqual([]);
  }
  expect(node.output).not.toMatch(/"level":[56]0/);
}

it('keeps every acknowledged write, once, through kill -9', async () => {
  await crashDuringEachChore(await startNode(), () => {});
});

it('keeps every acknowledged write, once, through a power cut', async () => {
  await crashDuringEachChore(await startNode(onLossyDisk()), dropUnsynced);
});

it('with async durability, loses writes to a power cut but not to kill -9', async () => {
  const node = await startNode(onLossyDisk());
  const translog = { durability: 'async', sync_interval: '1h' };
  const workload = await Workload.create(node.http, 'stars', { ...SETTINGS, translog });
  const auditAfter = async (afterDeath) => {
    await workload.advance();
    await node.kill();
    await workload.pause();
    afterDeath(node.dataPath);
    await node.start();
    return workload.audit();
  };
  expect(await auditAfter(() => {})).toEqual([]);
  expect(await auditAfter(dropUnsynced)).toContainEqual(expect.stringMatching(/is lost/));
});
