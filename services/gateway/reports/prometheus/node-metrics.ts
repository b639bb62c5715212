import type { EndpointStats, IngestCounts, NodeStats, ThreadPoolStats, WriteStageStats } from '#proto/v1/nodes.js';
import { sumOf } from '../quantities.js';
import { counter, gauge, histogram, type Metric, type Sample, seconds } from './exposition.js';

type Read = (stats: NodeStats) => Sample[];

const WRITE_STAGES = ['coordinating', 'primary', 'replica'] as const;

export const NODE_METRICS: readonly Metric<NodeStats>[] = [
  gauge('process_uptime_seconds', 'Time since the node started.', ({ uptimeMs }) => seconds(uptimeMs)),
  counter('process_cpu_seconds_total', 'Processor time, of all threads.', ({ process }) =>
    seconds(process?.cpuTotalMs),
  ),
  gauge('process_resident_bytes', 'Resident memory.', ({ process }) => process?.residentBytes),
  gauge('process_open_fds', 'Open file descriptors.', ({ process }) => process?.openFileDescriptors),
  gauge('process_max_fds', 'The limit on file descriptors.', ({ process }) => process?.maxFileDescriptors),
  gauge('heap_used_bytes', "The main thread's heap in use.", ({ heap }) => heap?.usedBytes),
  gauge('heap_max_bytes', "The limit of the main thread's heap.", ({ heap }) => heap?.maxBytes),
  gauge('disk_size_bytes', 'The file system of path.data.', ({ disk }) => disk?.totalBytes),
  gauge('disk_available_bytes', 'Space left for path.data.', ({ disk }) => disk?.availableBytes),

  gauge('http_open_connections', 'Open HTTP connections.', ({ http }) => http?.openConnections),
  counter('http_requests_total', 'Requests answered, by route and status.', perEndpoint(replies)),
  histogram('http_request_duration_seconds', "From a request's head to its reply.", perEndpoint(durations)),
  counter('transport_received_bytes_total', 'From other processes.', ({ transport }) => transport?.receivedBytes),
  counter('transport_sent_bytes_total', 'To other processes.', ({ transport }) => transport?.sentBytes),

  gauge('thread_pool_threads', 'Worker threads.', perPool('threads')),
  gauge('thread_pool_active_jobs', 'Jobs that are running.', perPool('active')),
  gauge('thread_pool_queued_jobs', 'Jobs that wait for a thread.', perPool('queued')),
  counter('thread_pool_completed_jobs_total', 'Jobs that have ended.', perPool('completed')),
  counter('thread_pool_rejected_jobs_total', 'Jobs refused by a full queue.', perPool('rejected')),

  gauge('write_pending_bytes', 'Writes under way, by stage.', perStage('currentBytes')),
  counter('write_bytes_total', 'Writes taken on, by stage.', perStage('totalBytes')),
  counter('write_rejections_total', 'Writes refused for want of memory, by stage.', perStage('rejections')),

  counter(
    'ingest_documents_total',
    'Documents that a pipeline was given.',
    perPipeline(({ count }) => count),
  ),
  counter(
    'ingest_failures_total',
    'Documents that a pipeline failed on.',
    perPipeline(({ failed }) => failed),
  ),
  counter(
    'ingest_seconds_total',
    'Time spent in a pipeline.',
    perPipeline(({ timeMs }) => seconds(timeMs)),
  ),
];

function perPool(figure: Exclude<keyof ThreadPoolStats, 'name'>): Read {
  return ({ threadPools }) => threadPools.map((pool) => ({ labels: { pool: pool.name }, value: pool[figure] }));
}

function perStage(figure: keyof WriteStageStats): Read {
  return ({ indexingPressure }) =>
    WRITE_STAGES.map((stage) => ({ labels: { stage }, value: indexingPressure?.[stage]?.[figure] }));
}

function perPipeline(read: (counts: IngestCounts) => number | undefined): Read {
  return ({ ingest }) =>
    [...(ingest?.pipelines ?? [])].map(([pipeline, { counts }]) => ({
      labels: { pipeline },
      value: counts && read(counts),
    }));
}

function perEndpoint(read: (stats: EndpointStats) => Sample[]): Read {
  return ({ http }) =>
    (http?.endpoints ?? []).flatMap((stats) => {
      const [method, route] = stats.endpoint.split(' ');
      return read(stats).map((sample) => ({ ...sample, labels: { method, route, ...sample.labels } }));
    });
}

function replies(stats: EndpointStats): Sample[] {
  return [...stats.replies].map(([status, value]) => ({ labels: { status }, value }));
}

/** Each of Prometheus's buckets includes those below it. */
function durations(stats: EndpointStats): Sample[] {
  const total = sumOf([...stats.replies.values()], (count) => count);
  let within = 0;
  const buckets = stats.durations.map(({ boundMs, count }) => {
    within += count;
    return { suffix: '_bucket', labels: { le: boundMs / 1000 }, value: within };
  });
  return [
    ...buckets,
    { suffix: '_bucket', labels: { le: '+Inf' }, value: total },
    { suffix: '_sum', value: seconds(stats.timeMs) },
    { suffix: '_count', value: total },
  ];
}
