import type { ClusterState } from '#proto/internal/state.js';
import { IndexSelector, ShardCounts } from '#proto/v1/common.js';
import type {
  DataStreamDescription,
  DataStreamServiceDefinition,
  DataStreamStatsRequest,
  DataStreamStatsResponse,
} from '#proto/v1/data_streams.js';
import { SearchRequest } from '#proto/v1/search.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { selectDataStreams } from '#shared/cluster/data-streams.js';
import { clusterHealth } from '#shared/cluster/health.js';
import type { IndexGroup } from '#shared/cluster/names/index-groups.js';
import { indexTemplateFor, templateSettingsFor } from '#shared/cluster/templates.js';
import { TIMESTAMP_FIELD } from '#shared/engine/mapping/timestamp.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import type { ShardReader } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { search } from '../search/search.js';
import { awaitShards } from './create.js';
import { gatherStats } from './stats.js';

const CONCURRENT_SEARCHES_MAX = 4;
/** A sort skips nearly every block, which a `max` aggregation would read. */
const NEWEST_FIRST = JSON.stringify({
  size: 1,
  _source: false,
  track_total_hits: false,
  sort: { [TIMESTAMP_FIELD]: { order: 'desc', numeric_type: 'date' } },
});

export function createDataStreamService(
  context: CoordinatorContext,
  reader: ShardReader,
): Service<typeof DataStreamServiceDefinition> {
  return {
    async create(request) {
      const acknowledgement = await commit(context, request.timeouts, (master) => master.createDataStream(request));
      const first = context.view.state.dataStreams.get(request.name)?.indices[0];
      if (first !== undefined) await awaitShards(context.view, first, undefined, request.timeouts);
      return acknowledgement;
    },
    async get({ streams, freshness }) {
      const state = await freshState(context, freshness);
      checkBlocks(state, undefined, 'metadata_read');
      return { streams: selectDataStreams(state, streams).map((stream) => describe(state, stream)) };
    },
    delete: (request) => commit(context, request.timeouts, (master) => master.deleteDataStreams(request)),
    stats: (request, call) => measure(context, reader, request, call),
  };
}

function describe(state: ClusterState, { name, indices, hidden }: IndexGroup): DataStreamDescription {
  const { timestampField, generation } = state.dataStreams.get(name)!;
  const [templateName, template] = indexTemplateFor(state, name) ?? [];
  return {
    name,
    timestampField,
    indices: indices.map((index) => ({ name: index.name, uuid: index.uuid })),
    generation,
    hidden,
    status: clusterHealth(indices).status,
    template: templateName,
    meta: template?.meta ?? '',
    lifecyclePolicy: templateSettingsFor(state, name).values.get('index.lifecycle.name')?.toString(),
  };
}

async function measure(
  context: CoordinatorContext,
  reader: ShardReader,
  request: DataStreamStatsRequest,
  call: Call | undefined,
): Promise<DataStreamStatsResponse> {
  await awaitFirstState(context.view);
  const selected = selectDataStreams(context.view.state, request.streams);
  if (selected.length === 0) return { counts: ShardCounts.create(), streams: [] };
  const { counts, shards } = await gatherStats(context, { indices: selectorOf(selected) });

  const streams = await boundedMap(selected, CONCURRENT_SEARCHES_MAX, async (stream) => {
    const uuids = new Set(stream.indices.map(({ uuid }) => uuid));
    const segments = shards.filter(({ indexUuid }) => uuids.has(indexUuid)).flatMap((copy) => copy.segments);
    const newest = { ...SearchRequest.create({ body: NEWEST_FIRST }), indices: selectorOf([stream]) };
    // Without segments there is no document, and perhaps no shard to search.
    const hit = segments.length === 0 ? undefined : (await search(context, reader, newest, call)).hits.at(0);
    return {
      name: stream.name,
      backingIndices: uuids.size,
      sizeBytes: segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
      maxTimestampMs: hit && Number(hit.sort[0].integer),
    };
  });
  return { counts, streams };
}

/** Passes over closed indices, and a stream that is deleted meanwhile. */
function selectorOf(streams: readonly IndexGroup[]): IndexSelector {
  return IndexSelector.create({ expressions: streams.map(({ name }) => name), ignoreUnavailable: true });
}
