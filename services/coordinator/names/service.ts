import type { ClusterState } from '#proto/internal/state.js';
import type { AliasServiceDefinition, GetAliasesRequest, GetAliasesResponse } from '#proto/v1/aliases.js';
import { aliasMatcher, requiredAliases } from '#shared/cluster/names/alias-patterns.js';
import { resolveDatesIn } from '#shared/cluster/names/date-math-names.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import type { Service } from '#shared/rpc/service.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { selectIndices } from '../indices/select.js';
import { awaitFirstState } from '../readiness.js';
import { describeNames } from './describe-names.js';

export function createAliasService(context: CoordinatorContext): Service<typeof AliasServiceDefinition> {
  const { runtime, view } = context;
  return {
    updateAliases: (request) => commit(context, request.timeouts, (master) => master.updateAliases(request)),

    async getAliases(request) {
      const names = request.names.map((name) => resolveDatesIn(name, runtime.clock.now()));
      return aliasesIn(await freshState(context, request.freshness), { ...request, names });
    },

    async resolveNames({ indices }) {
      await awaitFirstState(view);
      return describeNames(view.state, indices);
    },
  };
}

function aliasesIn(state: ClusterState, { indices: selector, names }: GetAliasesRequest): GetAliasesResponse {
  const selected = selectIndices(state, selector, 'metadata_read', { expandWildcards: ['all'] });
  if (names.length === 0) {
    const aliasable = selected.filter(({ name }) => dataStreamOf(state, name) === undefined);
    return { indices: aliasable.map(({ name, aliases }) => ({ index: name, aliases })), missing: [] };
  }
  const matches = aliasMatcher(names);
  const indices = selected
    .map((index) => ({ index: index.name, aliases: new Map([...index.aliases].filter(([name]) => matches(name))) }))
    .filter(({ aliases }) => aliases.size > 0);
  const missing = requiredAliases(names).filter((name) => !selected.some(({ aliases }) => aliases.has(name)));
  return { indices, missing };
}
