import type { Hit } from '#proto/v1/search.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { fetchHits } from '../fetch/fetch-phase.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { QueryContext, type SearchableShard } from '../query/context.js';
import { NO_FLOOR } from '../query/matchers/matcher.js';
import { parseQuery } from '../query/registry.js';
import { parseSearch, type QueryResult, runQuery } from '../search/query-phase.js';
import { forEachLeaf } from '../search/scan.js';
import { parseSearchBody } from '../search/search-body.js';
import { fillLive } from '../segment/leaf.js';
import { reduceSuggestions, suggestOnShard } from '../suggest/suggest.js';
import { testWorkspace } from './memory-files.js';
import type { MemoryIndex } from './memory-index.js';

function shardOf({ mapping, settings, leaves }: MemoryIndex): SearchableShard {
  return { index: 'test', mapping, settings, leaves, workspace: testWorkspace(), nowMs: 0, checkpoint() {} };
}

export function search(index: MemoryIndex, body: object): QueryResult {
  const spec = parseSearchBody(JSON.stringify(body));
  return testWorkspace().scoped(() => runQuery(parseSearch(shardOf(index), spec), spec));
}

export function hitsOf(index: MemoryIndex, body: object): Hit[] {
  const spec = parseSearchBody(JSON.stringify(body));
  return testWorkspace().scoped(() => {
    const parsed = parseSearch(shardOf(index), spec);
    return fetchHits(parsed, spec.fetch, runQuery(parsed, spec).ranked.slice(spec.from));
  });
}

export function suggestionsOf(index: MemoryIndex, suggest: JsonObject): JsonObject {
  const spec = parseSearchBody('');
  const partial = testWorkspace().scoped(() => suggestOnShard(suggest, parseSearch(shardOf(index), spec), spec.fetch));
  return JSON.parse(reduceSuggestions(suggest, [partial])) as JsonObject;
}

/** Every match, the best first, from matchers that are given no floor and asked for no bound. */
export function scoreExhaustively(index: MemoryIndex, json: Json): { doc: number; score: number }[] {
  const workspace = testWorkspace();
  const { kernels, selection, u16, f64 } = workspace;
  const scored: { doc: number; score: number }[] = [];
  workspace.scoped(() => {
    const [hits, scores] = [workspace.allocateBits(), workspace.allocateScores()];
    forEachLeaf(index.leaves, parseQuery(json, new QueryContext(shardOf(index))), (leaf, matcher) => {
      for (let window = 0; window < leaf.segment.windowCount; window++) {
        if (!fillLive(leaf, window, hits) || !matcher.score(window, hits, scores, NO_FLOOR)) continue;
        for (const doc of u16.subarray(selection >>> 1).subarray(0, kernels.listBits(hits, selection))) {
          scored.push({ doc: leaf.base + window * WINDOW_DOCS + doc, score: Math.fround(f64[(scores >>> 3) + doc]) });
        }
      }
    });
  });
  return scored.sort((a, b) => b.score - a.score);
}
