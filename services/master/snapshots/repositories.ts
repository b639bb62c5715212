import type { Committed } from '#proto/internal/master.js';
import { RepositoryProbeServiceDefinition } from '#proto/internal/snapshots.js';
import type { ClusterState, Node } from '#proto/internal/state.js';
import type { PutRepositoryRequest, Repository } from '#proto/v1/snapshots.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { validationFailed } from '#shared/errors/common.js';
import { asPleiadError, PleiadError } from '#shared/errors/error.js';
import { repositoryError } from '#shared/repository/errors.js';
import { problemWithName, selectRepositories } from '#shared/repository/names.js';
import { withProbe } from '#shared/repository/probe.js';
import { checkDefinition } from '#shared/repository/settings.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { commit, leadingState } from '../commit.js';
import type { SnapshotContext } from './context.js';
import { checkRepositoryIdle } from './in-use.js';

const REPOSITORIES_MAX = 1000;
const CONCURRENT_PROBES_MAX = 32;
const PROBE_TIMEOUT_MS = 60_000;

/** One that fails its verification is not registered. */
export async function putRepository(context: SnapshotContext, request: PutRepositoryRequest): Promise<Committed> {
  if (!request.repository?.type) throw validationFailed('type is missing');
  const { name } = request.repository;
  const problem = problemWithName(name);
  if (problem !== undefined) throw repositoryError(name, `Invalid repository name, it ${problem}`, 400);
  const definition = checkDefinition(request.repository);
  withRepository(leadingState(context), definition);
  if (!request.skipVerification) await verifyRepository(context, definition);
  // This much needs no other machine, and refuses a folder outside `path.repo`.
  else if (definition.type === 'fs') await (await context.repositories.open(definition)).store.list('');
  return commit(context, `put_repository [${name}]`, request.timeouts, (state) => withRepository(state, definition));
}

export function deleteRepositories(state: ClusterState, names: readonly string[]): ClusterState {
  if (names.length === 0) throw validationFailed('name is missing');
  checkBlocks(state, undefined, 'metadata_write');
  const repositories = new Map(state.repositories);
  for (const { name } of selectRepositories(state, names)) {
    checkRepositoryIdle(state, name);
    repositories.delete(name);
  }
  return repositories.size === state.repositories.size ? state : { ...state, repositories };
}

/** Resolves to the nodes that were checked. */
export async function verifyRepository(context: SnapshotContext, definition: Repository): Promise<Node[]> {
  const { transport, runtime } = context;
  const nodes = [...leadingState(context).nodes.values()].filter(
    ({ roles }) => roles.includes('data') || roles.includes('master'),
  );
  const repository = await context.repositories.open(definition);
  await repository.readRoot();
  const request = { repository: definition, probeId: runtime.random.uuid() };
  const problemsOf = ({ name, transportAddress }: Node): Promise<string[]> =>
    transport
      .connect(RepositoryProbeServiceDefinition, transportAddress)
      .probe(request, { timeoutMs: PROBE_TIMEOUT_MS })
      .then(
        () => [],
        (error: unknown) => [`on node [${name}]: ${asPleiadError(error).message}`],
      );
  const problems = await withProbe(repository, request.probeId, () =>
    boundedMap(nodes, CONCURRENT_PROBES_MAX, problemsOf),
  );
  if (problems.flat().length === 0) return nodes;
  throw new PleiadError(500, 'repository_verification_exception', problems.flat().join('; '));
}

function withRepository(state: ClusterState, definition: Repository): ClusterState {
  const { name, type, settings } = definition;
  checkBlocks(state, undefined, 'metadata_write');
  const existing = state.repositories.get(name);
  if (existing?.type === type && existing.settings === settings) return state;
  checkRepositoryIdle(state, name);
  const repositories = new Map(state.repositories).set(name, definition);
  if (repositories.size <= REPOSITORIES_MAX) return { ...state, repositories };
  throw repositoryError(name, `a cluster may have at most [${REPOSITORIES_MAX}] repositories`, 400);
}
