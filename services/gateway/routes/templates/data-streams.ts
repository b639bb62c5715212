import type { DataStreamDescription, DataStreamStats } from '#proto/v1/data_streams.js';
import { parseExact } from '#shared/json/parse.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import { formatBytes, sumOf } from '../../reports/quantities.js';
import type { Route } from '../../route.js';

const createDataStream: Route = {
  endpoints: ['PUT /_data_stream/:index'],
  prepare({ params }) {
    const request = { name: params.path('index'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.dataStreams.create(request, call) });
  },
};

const getDataStreams: Route = {
  endpoints: ['GET /_data_stream', 'GET /_data_stream/:index'],
  prepare({ params }) {
    const request = { streams: readIndexSelector(params), freshness: readFreshness(params) };
    return async (backend, call) => {
      const { streams } = await backend.dataStreams.get(request, call);
      return { json: { data_streams: streams.map(renderStream) } };
    };
  },
};

const deleteDataStreams: Route = {
  endpoints: ['DELETE /_data_stream/:index'],
  prepare({ params }) {
    const request = { streams: readIndexSelector(params), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.dataStreams.delete(request, call) });
  },
};

const dataStreamStats: Route = {
  endpoints: ['GET /_data_stream/_stats', 'GET /_data_stream/:index/_stats'],
  prepare({ params }) {
    const request = { streams: readIndexSelector(params) };
    const inUnits = (bytes: number): string | undefined => (params.boolean('human') ? formatBytes(bytes) : undefined);
    const renderStats = ({ name, backingIndices, sizeBytes, maxTimestampMs = 0 }: DataStreamStats): object => ({
      data_stream: name,
      backing_indices: backingIndices,
      store_size: inUnits(sizeBytes),
      store_size_bytes: sizeBytes,
      maximum_timestamp: maxTimestampMs,
    });

    return async (backend, call) => {
      const { counts, streams } = await backend.dataStreams.stats(request, call);
      const totalBytes = sumOf(streams, ({ sizeBytes }) => sizeBytes);
      const json = {
        _shards: renderShardCounts(counts),
        data_stream_count: streams.length,
        backing_indices: sumOf(streams, ({ backingIndices }) => backingIndices),
        total_store_size: inUnits(totalBytes),
        total_store_size_bytes: totalBytes,
        data_streams: streams.map(renderStats),
      };
      return { json };
    };
  },
};

export const dataStreamRoutes: Route[] = [createDataStream, getDataStreams, deleteDataStreams, dataStreamStats];

function renderStream(stream: DataStreamDescription): object {
  return {
    name: stream.name,
    timestamp_field: { name: stream.timestampField },
    indices: stream.indices.map(({ name, uuid }) => ({ index_name: name, index_uuid: uuid })),
    generation: stream.generation,
    _meta: stream.meta === '' ? undefined : parseExact(stream.meta),
    status: stream.status.toUpperCase(),
    template: stream.template,
    ilm_policy: stream.lifecyclePolicy,
    hidden: stream.hidden,
  };
}
