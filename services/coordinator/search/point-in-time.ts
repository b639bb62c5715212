import { ContextKind } from '#proto/internal/data.js';
import type { OpenPointInTimeRequest, OpenPointInTimeResponse, SearchRequest } from '#proto/v1/search.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import type { PointInTime } from '#shared/engine/search/search-spec.js';
import { validationFailed } from '#shared/errors/common.js';
import type { Call } from '#shared/rpc/service.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import type { CoordinatorContext } from '../context.js';
import { parsePreference } from '../read/preference.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { checkKeepAlive, decodeId, encodeId, openContexts, releaseContexts } from './held-search.js';
import type { Target } from './plan.js';
import { checkRefusals, countShards } from './search-failure.js';
import { selectShards } from './select-shards.js';

const kind = ContextKind.POINT_IN_TIME;

export async function openPointInTime(
  context: CoordinatorContext,
  reader: ShardReader,
  request: OpenPointInTimeRequest,
  call: Call | undefined,
): Promise<OpenPointInTimeResponse> {
  const { view } = context;
  await awaitFirstState(view);
  const keepAliveMs = request.keepAliveMs ?? clusterSettings(view.state).get(searchSettings.defaultKeepAliveMs);
  checkKeepAlive(context, keepAliveMs);
  const preference = parsePreference(request.preference, view);
  const shards = selectShards(view.state, request, preference);
  const { held, refusals } = await openContexts(reader, { kind, shards, preference, keepAliveMs }, call);
  try {
    const allowsPartial = request.allowPartialResults;
    checkRefusals('open_search_context', refusals, {
      shardCount: shards.length,
      allowsPartial,
      cancellation: call?.cancellation,
    });
  } catch (error) {
    await releaseContexts(context, reader, kind, held);
    throw error;
  }
  return { id: encodeId({ kind, shards: held }), shards: countShards(shards.length, 0, refusals) };
}

/** The shards of a search whose body has `pit`. */
export function targetsOfPointInTime(
  context: CoordinatorContext,
  request: SearchRequest,
  pit: PointInTime,
  call: Call | undefined,
): Target[] {
  const targets = decodeId(pit.id, kind, call?.access).shards.map((held, place) => ({ ...held, place }));
  // Some clients repeat the index in the path. That is harmless, as long as it is what the point in time holds.
  const isNamed = (request.indices?.expressions.length ?? 0) > 0;
  const named = isNamed ? resolveIndices(context.view.state, request.indices, { ignoreUnavailable: true }) : [];
  const held = new Set(targets.map(({ shard }) => shard.index));
  if (isNamed && (named.length !== held.size || !named.every(({ name }) => held.has(name)))) {
    throw validationFailed('[indices] cannot be used with point in time');
  }
  if (request.routing.length > 0) throw validationFailed('[routing] cannot be used with point in time');
  if (request.preference !== undefined) throw validationFailed('[preference] cannot be used with point in time');
  checkKeepAlive(context, pit.keepAliveMs);
  return targets;
}
