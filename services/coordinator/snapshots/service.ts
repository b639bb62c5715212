import type { Committed } from '#proto/internal/master.js';
import { SnapshotLeaderServiceDefinition, type Started } from '#proto/internal/snapshots.js';
import type { Acknowledgement } from '#proto/v1/common.js';
import type { ChangeTimeouts } from '#proto/v1/indices.js';
import { CleanupRepositoryResponse, type SnapshotServiceDefinition } from '#proto/v1/snapshots.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { callLeader } from '#shared/cluster/leader-call.js';
import { indicesOfRestore } from '#shared/cluster/restores.js';
import { validationFailed } from '#shared/errors/common.js';
import { selectRepositories } from '#shared/repository/names.js';
import { withoutSecrets } from '#shared/repository/settings.js';
import type { Service } from '#shared/rpc/service.js';
import { freshState } from '../cluster/leader.js';
import { waitLimitMs } from '../cluster/wait-limit.js';
import type { CoordinatorContext } from '../context.js';
import { awaitJob, awaitRestore } from './waits.js';

type Leader = Service<typeof SnapshotLeaderServiceDefinition>;

export function createSnapshotService(context: CoordinatorContext): Service<typeof SnapshotServiceDefinition> {
  const { runtime, transport, view } = context;

  const ask = <Answer>(
    masterTimeoutMs: number | undefined,
    question: (leader: Leader) => Promise<Answer>,
  ): Promise<Answer> =>
    callLeader(view, runtime.clock, waitLimitMs(masterTimeoutMs), ({ transportAddress }) =>
      question(transport.connect(SnapshotLeaderServiceDefinition, transportAddress)),
    );

  async function commit(
    timeouts: ChangeTimeouts | undefined,
    change: (leader: Leader) => Promise<Committed>,
  ): Promise<Acknowledgement> {
    const { acknowledged, version } = await ask(timeouts?.masterTimeoutMs, change);
    await view.catchUp(version);
    return { acknowledged };
  }

  /** Resolves to the id of what was started, once this node's view has it. */
  async function start(
    masterTimeoutMs: number | undefined,
    begin: (leader: Leader, id: string) => Promise<Started>,
  ): Promise<string> {
    const id = runtime.random.uuid();
    const { version } = await ask(masterTimeoutMs, (leader) => begin(leader, id));
    await view.catchUp(version);
    return id;
  }

  return {
    putRepository: (request) => commit(request.timeouts, (leader) => leader.putRepository(request)),
    deleteRepositories: (request) => commit(request.timeouts, (leader) => leader.deleteRepositories(request)),
    verifyRepository: (request) => ask(request.timeouts?.masterTimeoutMs, (leader) => leader.verifyRepository(request)),
    getSnapshots: (request) => ask(request.masterTimeoutMs, (leader) => leader.getSnapshots(request)),
    getSnapshotStatus: (request) => ask(request.masterTimeoutMs, (leader) => leader.getSnapshotStatus(request)),

    getRepositories: async ({ names, freshness }) => ({
      repositories: selectRepositories(await freshState(context, freshness), names).map(withoutSecrets),
    }),

    async cleanupRepository({ repository, timeouts }, call) {
      const job = await start(timeouts?.masterTimeoutMs, (leader, id) =>
        leader.startPurge({ id, repository, snapshots: [] }),
      );
      return (await awaitJob(view, job, call)).freed ?? CleanupRepositoryResponse.create();
    },

    async createSnapshot(given, call) {
      const request = { ...given, snapshot: resolveDateMath(given.snapshot, runtime.clock.now()) };
      const { repository, masterTimeoutMs } = request;
      const job = await start(masterTimeoutMs, (leader, id) => leader.startSnapshot({ id, request }));
      if (!request.waitForCompletion) return { snapshot: undefined };
      await awaitJob(view, job, call);
      const wanted = { repositories: [repository], snapshots: [request.snapshot], ignoreUnavailable: false };
      const { snapshots } = await ask(masterTimeoutMs, (leader) => leader.getSnapshots(wanted));
      return { snapshot: snapshots[0] };
    },

    async cloneSnapshot(request, call) {
      await awaitJob(
        view,
        await start(request.masterTimeoutMs, (leader, id) => leader.startClone({ id, request })),
        call,
      );
      return { acknowledged: true };
    },

    async deleteSnapshots({ repository, snapshots, waitForCompletion = true, masterTimeoutMs }, call) {
      if (snapshots.length === 0) throw validationFailed('snapshots are missing');
      const job = await start(masterTimeoutMs, (leader, id) => leader.startPurge({ id, repository, snapshots }));
      if (waitForCompletion) await awaitJob(view, job, call);
      return { acknowledged: true };
    },

    async restoreSnapshot(request, call) {
      const restore = await start(request.masterTimeoutMs, (leader, id) => leader.startRestore({ id, request }));
      const indices = indicesOfRestore(view.state, restore).map(({ name }) => name);
      return {
        indices,
        shards: request.waitForCompletion ? await awaitRestore(view, restore, request, call) : undefined,
      };
    },
  };
}
