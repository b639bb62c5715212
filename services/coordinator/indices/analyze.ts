import type { AnalyzeRequest, AnalyzeResponse } from '#proto/v1/indices.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { indexSettings } from '#shared/cluster/state.js';
import { analyze } from '#shared/engine/analysis/analyze.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import { indexNotFound } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { awaitFirstState } from '../readiness.js';

/** Needs no shard: the cluster state has all that defines an index's analyzers. */
export async function analyzeText(view: ClusterView, { index, analysis }: AnalyzeRequest): Promise<AnalyzeResponse> {
  const mapping = index === undefined ? undefined : await mappingOf(view, index);
  return { explanation: stringify(analyze(parseJson(analysis) as JsonObject, mapping)) };
}

async function mappingOf(view: ClusterView, name: string): Promise<Mapping> {
  await awaitFirstState(view);
  const index = view.state.indices.get(name);
  if (index === undefined) throw indexNotFound(name);
  return compileMapping(parseJson(index.mapping || '{}') as JsonObject, indexSettings(index));
}
