import type { SnapshotLeaderServiceDefinition } from '#proto/internal/snapshots.js';
import { CloneSnapshotRequest, CreateSnapshotRequest, RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import { repositoryNamed } from '#shared/repository/names.js';
import type { Service } from '#shared/rpc/service.js';
import { commit, leadingState } from '../commit.js';
import { Admissions } from './admissions.js';
import { findSnapshots, findStatuses } from './catalog.js';
import type { SnapshotContext } from './context.js';
import { planClone, planPurge, planSnapshot } from './plans.js';
import { deleteRepositories, putRepository, verifyRepository } from './repositories.js';
import { planRestore } from './restore.js';

export function createSnapshotLeaderService(context: SnapshotContext): Service<typeof SnapshotLeaderServiceDefinition> {
  const admissions = new Admissions(context);
  return {
    putRepository: (request) => putRepository(context, request),

    deleteRepositories: ({ names, timeouts }) =>
      commit(context, `delete_repository [${names.join()}]`, timeouts, (state) => deleteRepositories(state, names)),

    async verifyRepository({ repository }) {
      const nodes = await verifyRepository(context, repositoryNamed(leadingState(context), repository));
      return { nodeNames: new Map(nodes.map(({ id, name }) => [id, name])) };
    },

    getSnapshots: async (request) => ({ snapshots: await findSnapshots(context, leadingState(context), request) }),
    getSnapshotStatus: async (request) => ({ snapshots: await findStatuses(context, request) }),

    startSnapshot: ({ id, request = CreateSnapshotRequest.create() }) =>
      admissions.admit(
        { id, source: `create_snapshot [${request.snapshot}]`, repository: request.repository },
        (contents) => planSnapshot(context, id, request, contents),
      ),

    startClone: ({ id, request = CloneSnapshotRequest.create() }) =>
      admissions.admit(
        { id, source: `clone_snapshot [${request.target}]`, repository: request.repository },
        (contents) => planClone(context, id, request, contents),
      ),

    startPurge: ({ id, repository, snapshots }) =>
      admissions.admit({ id, source: `delete_snapshot [${snapshots.join()}]`, repository }, (contents) =>
        planPurge(id, snapshots, contents),
      ),

    startRestore: ({ id, request = RestoreSnapshotRequest.create() }) =>
      admissions.admit(
        { id, source: `restore_snapshot [${request.snapshot}]`, repository: request.repository },
        (contents) => planRestore(context, id, request, contents),
      ),
  };
}
