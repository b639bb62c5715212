import type { SearchResponse, TotalHits } from '#proto/v1/search.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { reduceAggregations } from '#shared/engine/aggregation/reduce.js';
import { reduceSuggestions } from '#shared/engine/suggest/suggest.js';
import { hasType } from '#shared/errors/error.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import type { CoordinatorContext } from '../context.js';
import type { Fetched, Queried } from './fetch-phase.js';
import type { Plan } from './plan.js';
import { checkRefusals, countShards, type Standard, timeExceeded } from './search-failure.js';

/** Makes one response of the shards' answers. Throws if too much is missing from them. */
export function reduce(
  { view }: CoordinatorContext,
  plan: Standard & Pick<Plan, 'spec' | 'skipped'>,
  { queried, hits, refusals }: Fetched & { readonly queried: readonly Pick<Queried, 'value'>[] },
  typedKeys: boolean | undefined,
): SearchResponse {
  checkRefusals('fetch', refusals, plan);
  const { spec } = plan;
  let matches = 0;
  let maxScore: number | undefined;
  let timedOut = refusals.some(({ error }) => hasType(error, 'receive_timeout_transport_exception'));
  const partials: string[] = [];
  for (const { value } of queried) {
    matches += value.total;
    timedOut ||= value.timedOut;
    if (value.maxScore !== undefined) maxScore = Math.max(maxScore ?? -Infinity, value.maxScore);
    if (value.aggregations !== undefined) partials.push(value.aggregations);
  }
  if (timedOut && !plan.allowsPartial) throw timeExceeded();

  const options = { typedKeys, bucketsMax: clusterSettings(view.state).get(searchSettings.bucketsMax) };
  const suggestions = (): string[] => queried.flatMap(({ value }) => value.suggestions ?? []);
  const hasAggregations = spec.aggregations !== undefined && partials.length > 0;
  return {
    tookMs: 0,
    timedOut,
    terminatedEarly: spec.terminateAfter === undefined ? undefined : queried.some(({ value }) => value.terminatedEarly),
    shards: countShards(plan.shardCount, plan.skipped, refusals),
    total: totalOf(matches, spec.trackTotalHits),
    maxScore,
    hits,
    hitsJson: queried.length === 1 ? queried[0].value.hitsJson : undefined,
    suggest: spec.suggest && reduceSuggestions(spec.suggest, suggestions(), typedKeys),
    aggregations: hasAggregations ? reduceAggregations(spec.aggregations, partials, options) : undefined,
    profile: spec.profiles ? `{"shards":[${queried.flatMap(({ value }) => value.profile ?? []).join()}]}` : undefined,
  };
}

function totalOf(matches: number, tracked: number): TotalHits | undefined {
  return tracked < 0 ? undefined : { value: Math.min(matches, tracked), lowerBound: matches > tracked };
}
