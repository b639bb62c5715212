// Runs a script on a document that is in no index, as a way to try the script out.
import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import type { Json } from '#shared/json/json.js';
import { asBoolean } from '#shared/script/values/casts.js';
import { BatchAnalyzer } from '../indexing/batch-analyzer.js';
import { buildSegment } from '../indexing/build-segment.js';
import { QueryContext, type SearchableShard } from '../query/context.js';
import { explain } from '../query/explain.js';
import { parseQuery } from '../query/registry.js';
import { PagedFile } from '../segment/file/paged-file.js';
import { PAGE_BYTES } from '../segment/file/pages.js';
import { leavesOf } from '../segment/leaf.js';
import { Segment } from '../segment/segment.js';
import { scoreScript } from './score-script.js';
import { type ScriptSpec, searchScript } from './search-script.js';

export interface Trial {
  readonly script: ScriptSpec;
  readonly context: string;
  readonly document: Buffer;
  readonly query: Json | undefined;
}

/** The result, as JSON. */
export function tryScript({ script, context, document, query }: Trial, empty: Omit<SearchableShard, 'leaves'>): string {
  const leaves = leavesOf([{ segment: segmentOf(document, empty), deletions: undefined }]);
  const shard = { ...empty, leaves };
  if (context === 'filter')
    return String(searchScript(script, shard, { variables: [] }).forLeaf(leaves[0], asBoolean)(0));
  if (context !== 'score') throw illegalArgument(`unsupported script context name [${context}]`);
  const score = query === undefined ? 0 : explain(parseQuery(query, new QueryContext(shard)), leaves[0], 0)?.value;
  if (score === undefined) throw illegalArgument('The provided query did not match the sample document');
  return encodeDouble(scoreScript(script, shard).forLeaf(leaves[0])(0, score));
}

/** It lives in the workspace. */
function segmentOf(document: Buffer, { mapping, workspace }: Omit<SearchableShard, 'leaves'>): Segment {
  const analyzer = new BatchAnalyzer(mapping);
  analyzer.add('_id', undefined, document);
  const runs: Uint8Array[] = [];
  const { sizeBytes } = buildSegment(
    [{ analyzed: analyzer.finish(), rows: Float64Array.of(0, 0, 1, 1) }],
    (run) => runs.push(run.slice()),
    workspace,
  );
  const file = Buffer.concat(runs);
  const start = workspace.allocate(file.length);
  workspace.u8.set(file, start);
  return new Segment(new PagedFile(workspace, { address: (page) => start + page * PAGE_BYTES }), sizeBytes);
}
