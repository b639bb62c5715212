// The sections of `_nodes/stats` that are about the process and its machine. One that a node does not measure is left out.
import type { DiskStats, IndexingPressure, NodeStats } from '#proto/v1/nodes.js';
import { percentOf, sumOf } from './quantities.js';

export const NODE_SECTIONS: Record<string, (stats: NodeStats) => object | undefined> = {
  os: renderOs,
  process: renderProcess,
  jvm: renderHeap,
  thread_pool: ({ threadPools }) =>
    Object.fromEntries(threadPools.map(({ name, queued, ...counts }) => [name, { ...counts, queue: queued }])),
  fs: renderFileSystem,
  transport: renderTransport,
  http: ({ http }) => http && { current_open: http.openConnections, total_opened: http.totalConnections },
  discovery: renderDiscovery,
  indexing_pressure: ({ indexingPressure }) => indexingPressure && { memory: renderPressure(indexingPressure) },
};

export function renderMemory(totalBytes: number, freeBytes: number): object {
  const freePercent = Math.round(percentOf(freeBytes, totalBytes));
  return {
    total_in_bytes: totalBytes,
    free_in_bytes: freeBytes,
    used_in_bytes: totalBytes - freeBytes,
    free_percent: freePercent,
    used_percent: totalBytes === 0 ? 0 : 100 - freePercent,
  };
}

export function renderDiskSpace(disks: readonly DiskStats[]): object {
  return {
    total_in_bytes: sumOf(disks, (disk) => disk.totalBytes),
    free_in_bytes: sumOf(disks, (disk) => disk.freeBytes),
    available_in_bytes: sumOf(disks, (disk) => disk.availableBytes),
  };
}

function renderOs({ os, timestampMs }: NodeStats): object | undefined {
  if (os === undefined) return undefined;
  const [one, five, fifteen] = os.loadAverages;
  return {
    timestamp: timestampMs,
    cpu: { percent: Math.round(os.cpuPercent), load_average: { '1m': one, '5m': five, '15m': fifteen } },
    mem: renderMemory(os.memoryTotalBytes, os.memoryFreeBytes),
  };
}

function renderProcess({ process, timestampMs }: NodeStats): object | undefined {
  if (process === undefined) return undefined;
  return {
    timestamp: timestampMs,
    open_file_descriptors: process.openFileDescriptors,
    max_file_descriptors: process.maxFileDescriptors,
    cpu: { percent: Math.round(process.cpuPercent), total_in_millis: process.cpuTotalMs },
    mem: { resident_in_bytes: process.residentBytes },
  };
}

/** V8's figures, under the names at which monitoring tools look for those of a virtual machine. */
function renderHeap({ heap, process, timestampMs, uptimeMs }: NodeStats): object | undefined {
  if (heap === undefined) return undefined;
  return {
    timestamp: timestampMs,
    uptime_in_millis: uptimeMs,
    mem: {
      heap_used_in_bytes: heap.usedBytes,
      heap_used_percent: Math.round(percentOf(heap.usedBytes, heap.maxBytes)),
      heap_committed_in_bytes: heap.committedBytes,
      heap_max_in_bytes: heap.maxBytes,
      non_heap_used_in_bytes: heap.externalBytes,
    },
    threads: process?.threads === undefined ? undefined : { count: process.threads },
  };
}

function renderFileSystem({ disk, timestampMs }: NodeStats): object | undefined {
  if (disk === undefined) return undefined;
  const space = renderDiskSpace([disk]);
  return { timestamp: timestampMs, total: space, data: [{ path: disk.path, type: disk.type, ...space }] };
}

function renderTransport({ transport }: NodeStats): object | undefined {
  if (transport === undefined) return undefined;
  return {
    server_open: transport.inboundConnections,
    total_outbound_connections: transport.outboundConnectionsTotal,
    rx_count: transport.receivedMessages,
    rx_size_in_bytes: transport.receivedBytes,
    tx_count: transport.sentMessages,
    tx_size_in_bytes: transport.sentBytes,
  };
}

function renderDiscovery({ discovery }: NodeStats): object | undefined {
  if (discovery === undefined) return undefined;
  return {
    cluster_state_queue: { pending: discovery.pendingStates },
    published_cluster_states: {
      full_states: discovery.fullStates,
      incompatible_diffs: discovery.incompatibleDiffs,
      compatible_diffs: discovery.compatibleDiffs,
    },
  };
}

function renderPressure({ coordinating, primary, replica, limitBytes }: IndexingPressure): object {
  const bytesByStage = (figure: 'currentBytes' | 'totalBytes'): object => ({
    combined_coordinating_and_primary_in_bytes: sumOf([coordinating, primary], (stage) => stage?.[figure] ?? 0),
    coordinating_in_bytes: coordinating?.[figure],
    primary_in_bytes: primary?.[figure],
    replica_in_bytes: replica?.[figure],
    all_in_bytes: sumOf([coordinating, primary, replica], (stage) => stage?.[figure] ?? 0),
  });
  return {
    current: bytesByStage('currentBytes'),
    total: {
      ...bytesByStage('totalBytes'),
      coordinating_rejections: coordinating?.rejections,
      primary_rejections: primary?.rejections,
      replica_rejections: replica?.rejections,
    },
    limit_in_bytes: limitBytes,
  };
}
