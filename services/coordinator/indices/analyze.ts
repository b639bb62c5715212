import type { AnalyzeRequest, AnalyzeResponse } from '#proto/v1/indices.js';
import { indexClosed } from '#shared/cluster/names/index-names.js';
import { indexSettings } from '#shared/cluster/state.js';
import { analyze } from '#shared/engine/analysis/analyze.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { CoordinatorContext } from '../context.js';
import { singleIndexOf } from '../names/single-index.js';
import { awaitFirstState } from '../readiness.js';

/** Needs no shard: the cluster state has all that defines an index's analyzers. */
export async function analyzeText(
  context: CoordinatorContext,
  { index, analysis }: AnalyzeRequest,
): Promise<AnalyzeResponse> {
  const mapping = index === undefined ? undefined : await mappingOf(context, index);
  return { explanation: stringify(analyze(parseJson(analysis) as JsonObject, mapping)) };
}

async function mappingOf(context: CoordinatorContext, name: string): Promise<Mapping> {
  await awaitFirstState(context.view);
  const { index } = singleIndexOf(context, name);
  if (index.closed) throw indexClosed(index);
  return compileMapping(parseJson(index.mapping || '{}') as JsonObject, indexSettings(index));
}
