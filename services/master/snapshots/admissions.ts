import type { Started } from '#proto/internal/snapshots.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { Repository, SnapshotInfo } from '#proto/v1/snapshots.js';
import { indicesOfRestore } from '#shared/cluster/restores.js';
import { notMaster, rejected } from '#shared/errors/common.js';
import { concurrentExecution } from '#shared/repository/errors.js';
import { repositoryNamed } from '#shared/repository/names.js';
import type { OpenRepository } from '#shared/repository/repository.js';
import { Serial } from '#shared/runtime/serial.js';
import { leadingState } from '../commit.js';
import type { SnapshotContext } from './context.js';
import { isBeingDeleted, runningSnapshots } from './jobs.js';

const WAITING_MAX = 1000;

/** What a repository holds, and is about to hold. */
export interface Contents {
  readonly repository: OpenRepository;
  /** Both without the snapshots that are being deleted. */
  readonly finished: readonly SnapshotInfo[];
  readonly running: readonly SnapshotInfo[];
}

export type StateChange = (state: ClusterState) => ClusterState;

/** Reads the state before the root. A job changes the root before it leaves the state, so no snapshot is missed. */
export async function contentsOf(
  context: SnapshotContext,
  state: ClusterState,
  definition: Repository,
): Promise<Contents> {
  const repository = await context.repositories.open(definition);
  const root = await repository.readRoot();
  const finished = root.snapshots
    .filter(({ uuid }) => !isBeingDeleted(state, uuid))
    .map((snapshot) => ({ ...snapshot, repository: definition.name }));
  const running = runningSnapshots(state, definition.name).filter(
    ({ uuid }) => !finished.some((each) => each.uuid === uuid),
  );
  return { repository, finished, running };
}

/**
 * Lets the requests for a repository start one at a time, so that what one has read of it still holds when its change
 * is committed: no two snapshots get one name, and no restore starts from a snapshot that is going.
 */
export class Admissions {
  private readonly queues = new WeakMap<Repository, Serial>();
  private waiting = 0;

  constructor(private readonly context: SnapshotContext) {}

  async admit(
    { id, source, repository }: { id: string; source: string; repository: string },
    plan: (contents: Contents) => StateChange | Promise<StateChange>,
  ): Promise<Started> {
    const definition = repositoryNamed(leadingState(this.context), repository);
    if (this.waiting >= WAITING_MAX) throw rejected(`[${WAITING_MAX}] snapshot requests are waiting already`);
    const queue = this.queues.get(definition) ?? new Serial();
    this.queues.set(definition, queue);
    this.waiting++;
    return queue.run(() => this.start(id, source, definition, plan)).finally(() => this.waiting--);
  }

  private async start(
    id: string,
    source: string,
    definition: Repository,
    plan: (contents: Contents) => StateChange | Promise<StateChange>,
  ): Promise<Started> {
    const { leadership, view } = this.context;
    const before = leadingState(this.context);
    if (hasStarted(before, id)) return { version: before.version };
    const change = await plan(await contentsOf(this.context, before, definition));
    const { version } = await leadership.submit(source, (state) => {
      if (state.term !== before.term) throw notMaster(view.localNode.name);
      if (state.repositories.get(definition.name) === definition) return change(state);
      throw concurrentExecution(definition.name, 'the repository was changed meanwhile');
    });
    return { version };
  }
}

function hasStarted(state: ClusterState, id: string): boolean {
  return state.snapshotJobs.has(id) || state.snapshotOutcomes.has(id) || indicesOfRestore(state, id).length > 0;
}
