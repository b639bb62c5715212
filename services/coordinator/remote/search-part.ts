// One cluster's part in a search of several: both phases, and all but the last step of the reduce.
import type { ClusterSearchRequest, ClusterSearchResponse } from '#proto/internal/remote.js';
import type { ClusterState } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import { SearchRequest } from '#proto/v1/search.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { qualifiedName, splitRemoteName } from '#shared/cluster/names/remote-names.js';
import { parseSearchBody } from '#shared/engine/search/search-body.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Call } from '#shared/rpc/service.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { CoordinatorContext } from '../context.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { checkWindow } from '../search/group-hits.js';
import { mayHaveFilterReferences, resolveFilterReferences } from '../search/references.js';
import { checkRefusals, countShards } from '../search/search-failure.js';
import { planSearch, runPhases } from '../search/search.js';

/** Clusters are upgraded one by one. This goes up with any change to a shard's partial aggregations or suggestions. */
export const PARTIALS_VERSION = 1;

export async function searchPart(
  context: CoordinatorContext,
  reader: ShardReader,
  { formatVersion, search: request = SearchRequest.create(), alias, nowMs }: ClusterSearchRequest,
  call: Call | undefined,
): Promise<ClusterSearchResponse> {
  if (formatVersion !== PARTIALS_VERSION) {
    const versions = `[${PARTIALS_VERSION}], not [${formatVersion}]`;
    throw illegalArgument(`remote cluster [${alias}] gives results in format ${versions}: upgrade the older cluster`);
  }
  const { view } = context;
  if (view.state.version === 0) await awaitFirstState(view);
  const spec = parseSearchBody(request.body);
  let whole = {
    // A cluster without a shard to search has no say in whether the query is sound, or the boosted indices exist.
    ...planSearch(context, request, { ...spec, query: undefined, indicesBoost: [] }, call),
    spec,
    boosts: boostsIn(view.state, alias, spec),
    clusterAlias: alias || undefined,
    nowMs,
  };
  if (mayHaveFilterReferences(whole.targets)) {
    whole = { ...whole, targets: await resolveFilterReferences(context, reader, whole.targets, call) };
  }
  for (const inner of spec.collapse?.innerHits ?? []) checkWindow(view.state, whole, inner);

  const { plan, outcome } = await runPhases(reader, whole, request);
  checkRefusals('fetch', outcome.refusals, plan);
  const shards = countShards(plan.shardCount, plan.skipped, outcome.refusals);
  const failures = shards.failures.map((failure) => ({ ...failure, index: qualifiedName(alias, failure.index) }));
  return {
    hits: outcome.hits,
    results: outcome.queried.map(({ value }) => ({ ...value, ranked: [], hits: [], contextId: undefined })),
    shards: { ...shards, failures },
  };
}

/** A plain name holds in every cluster that has the index, and `alias:index` only in that one. */
function boostsIn(state: ClusterState, alias: string, { indicesBoost }: SearchSpec): Map<string, number> {
  const boosts = new Map<string, number>();
  for (const [expression, boost] of indicesBoost) {
    const [cluster, index = expression] = splitRemoteName(expression) ?? [];
    if (cluster !== undefined && (alias === '' || !wildcardMatcher(cluster)(alias))) continue;
    const selector = IndexSelector.create({ expressions: [index], ignoreUnavailable: true });
    for (const { name } of resolveIndices(state, selector)) if (!boosts.has(name)) boosts.set(name, boost);
  }
  return boosts;
}
