// Questions about a query that need no search: whether it is valid, and how it scores one document.
import type { ShardInspection } from '#proto/internal/data.js';
import { GetItem } from '#proto/v1/documents.js';
import {
  type ExplainRequest,
  type ExplainResponse,
  SearchRequest,
  type ValidateQueryRequest,
  type ValidateQueryResponse,
} from '#proto/v1/search.js';
import { answersTo } from '#shared/cluster/mapping-types.js';
import { withStoredScripts } from '#shared/cluster/stored-scripts.js';
import { checkQuerySyntax } from '#shared/engine/query/check-syntax.js';
import { hasType, type PleiadError } from '#shared/errors/error.js';
import { parseJson } from '#shared/json/parse.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { CoordinatorContext } from '../context.js';
import { getDocuments, locate } from '../read/get.js';
import { parsePreference, type Preference } from '../read/preference.js';
import type { ShardAnswer, ShardReader, ShardRefusal } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { CONCURRENT_SHARDS_MAX } from './plan.js';
import { resolveFilterReferences } from './references.js';
import { toShardFailure } from './search-failure.js';
import { type SelectedShard, selectShards } from './select-shards.js';
import { lookUpTerms } from './terms-lookup.js';

type Inspect = (
  selected: SelectedShard,
  preference: Preference,
  id?: string,
) => Promise<ShardAnswer<ShardInspection> | ShardRefusal>;

export async function explainDocument(
  context: CoordinatorContext,
  reader: ShardReader,
  request: ExplainRequest,
  call: Call | undefined,
): Promise<ExplainResponse> {
  const inspect = await prepare(context, reader, request.query, call);
  const preference = parsePreference(request.preference, context.view);
  const { index, shard, filter } = locate(context, GetItem.create(request), preference);
  if (!answersTo(index, request.type)) return { index: index.name, found: false, matched: false };
  const answer = await inspect({ shard, filter }, preference, request.id);
  if ('error' in answer) throw answer.error;
  const { explanation, matched } = answer.value;
  return { index: shard.index, found: explanation !== undefined, matched, explanation };
}

export async function validateQuery(
  context: CoordinatorContext,
  reader: ShardReader,
  { indices, query, allShards }: ValidateQueryRequest,
  call: Call | undefined,
): Promise<ValidateQueryResponse> {
  try {
    const inspect = await prepare(context, reader, query, call);
    const preference = parsePreference(undefined, context.view);
    const shards = selectShards(context.view.state, SearchRequest.create({ indices }), preference).filter(
      ({ shard }) => allShards || shard.shard === 0,
    );
    if (shards.length === 0) checkQuerySyntax(parseJson(query));
    return judge(await boundedMap(shards, CONCURRENT_SHARDS_MAX, (shard) => inspect(shard, preference)));
  } catch (error) {
    if (!hasType(error, 'parsing_exception')) throw error;
    return { syntaxError: reasonsOf(error), shards: undefined, verdicts: [] };
  }
}

async function prepare(
  context: CoordinatorContext,
  reader: ShardReader,
  query: string,
  call: Call | undefined,
): Promise<Inspect> {
  if (context.view.state.version === 0) await awaitFirstState(context.view);
  const body = await lookUpTerms(withStoredScripts(`{"query":${query}}`, context.view.state), (get) =>
    getDocuments(context, reader, get, call),
  );
  const nowMs = Math.floor(context.runtime.clock.now());
  return async (selected, preference, id) => {
    const [{ shard, filter }] = await resolveFilterReferences(context, reader, [selected], call);
    return reader.read(shard, preference, call, (data, target) =>
      data.inspect({ target, body, nowMs, id, filter }, call),
    );
  };
}

function judge(answers: readonly (ShardAnswer<ShardInspection> | ShardRefusal)[]): ValidateQueryResponse {
  const verdicts: ValidateQueryResponse['verdicts'] = [];
  const failures: ShardRefusal[] = [];
  for (const answer of answers) {
    const { index, shard } = answer.shard;
    if ('value' in answer) verdicts.push({ index, shard, explanation: answer.value.notation });
    else if (answer.error.type === 'parsing_exception') throw answer.error;
    else if (answer.error.status === 400) verdicts.push({ index, shard, error: reasonsOf(answer.error) });
    else failures.push(answer);
  }
  const counts = { total: answers.length, successful: verdicts.length, skipped: 0, failed: failures.length };
  return { verdicts, shards: { ...counts, failures: failures.map(toShardFailure) } };
}

function reasonsOf({ type, message, cause }: PleiadError): string {
  return `${type}: ${message}${cause === undefined ? '' : `; ${reasonsOf(cause)}`}`;
}
