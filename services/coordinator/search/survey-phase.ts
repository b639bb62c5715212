// The round trip that some searches make before their query: to sum the shards' statistics, or to leave some out.
import type { SearchRequest } from '#proto/v1/search.js';
import { sumTotals } from '#shared/engine/query/statistics.js';
import { isObject, type Json } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import type { ShardReader } from '../read/shard-reader.js';
import { askTargets, type Plan } from './plan.js';

export function needsSurvey(
  { targets }: Plan,
  { globalStatistics, preFilterShardSize = Infinity }: SearchRequest,
): boolean {
  return targets.length > 1 && (globalStatistics === true || targets.length > preFilterShardSize);
}

/** A shard that fails here stays a target. The query will find out what is wrong with it, and report that. */
export async function survey(reader: ShardReader, plan: Plan, request: SearchRequest): Promise<Plan> {
  const answers = await askTargets(reader, plan, (data, query, call) => data.survey(query, call));
  const surveys = answers.map((answer) => ('value' in answer ? answer.value : undefined));
  // A search that is scored by all shards has asked them all anyway.
  if (request.globalStatistics) return { ...plan, totals: sumTotals(surveys.flatMap((each) => each?.totals ?? [])) };
  if (plan.body.trim() !== '' && looksBeyondMatches(parseJson(plan.body))) return plan;

  const matching = plan.targets.filter((_, i) => surveys[i]?.canMatch !== false);
  // Some shard has to give the aggregations their empty shape.
  const targets = matching.length > 0 ? matching : plan.targets.slice(0, 1);
  return { ...plan, targets, skipped: plan.targets.length - targets.length };
}

const BEYOND_MATCHES = ['global', 'significant_terms'];

/** Whether a shard without a match may still add to the reply. A name that only looks like such a key costs a search. */
function looksBeyondMatches(json: Json | undefined): boolean {
  if (Array.isArray(json)) return json.some(looksBeyondMatches);
  if (!isObject(json)) return false;
  if (BEYOND_MATCHES.some((key) => json[key] !== undefined)) return true;
  if (isObject(json.terms) && Number(json.terms.min_doc_count) === 0) return true;
  return Object.values(json).some(looksBeyondMatches);
}
