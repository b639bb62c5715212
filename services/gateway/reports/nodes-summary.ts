// The `nodes` of `_cluster/stats`.
import { Settings } from '#shared/settings/setting.js';
import { renderDiskSpace, renderMemory } from './node-figures.js';
import type { ReportingNode } from './node-reports.js';
import { spreadOf, sumOf } from './quantities.js';
import { groupBy } from './shard-groups.js';

const ROLES = ['coordinator', 'data', 'gateway', 'ingest', 'master'];
/** In Elasticsearch, a node with none of these only coordinates. */
const WORKING_ROLES = ['data', 'ingest', 'master'];

export function summarizeNodes(nodes: readonly ReportingNode[]): object {
  // Nodes that share a machine share its memory and, where the sizes agree, a disk.
  const machines = distinct(nodes, ({ node }) => node.host);
  const disks = distinct(nodes, ({ node, stats }) => `${node.host}/${stats?.disk?.totalBytes}`);
  const gateways = nodes.filter(({ node }) => node.roles.includes('gateway'));
  return {
    count: countRoles(nodes),
    versions: [...new Set(nodes.map(({ node }) => node.version))],
    os: summarizeMachines(machines),
    process: summarizeProcesses(nodes),
    jvm: summarizeRuntimes(nodes),
    fs: renderDiskSpace(disks.flatMap(({ stats }) => stats?.disk ?? [])),
    plugins: [],
    network_types: { transport_types: { grpc: nodes.length }, http_types: { fastify: gateways.length } },
    discovery_types: Object.fromEntries(tally(nodes, discoveryTypeOf)),
  };
}

function countRoles(nodes: readonly ReportingNode[]): object {
  const holding = (roles: string[]): number =>
    nodes.filter(({ node }) => roles.some((role) => node.roles.includes(role))).length;
  return {
    total: nodes.length,
    coordinating_only: nodes.length - holding(WORKING_ROLES),
    ...Object.fromEntries(ROLES.map((role) => [role, holding([role])])),
  };
}

function summarizeMachines(machines: readonly ReportingNode[]): object {
  return {
    available_processors: sumOf(machines, ({ info }) => info?.availableProcessors ?? 0),
    names: tally(machines, ({ info }) => info?.osName).map(([name, count]) => ({ name, count })),
    mem: renderMemory(
      sumOf(machines, ({ stats }) => stats?.os?.memoryTotalBytes ?? 0),
      sumOf(machines, ({ stats }) => stats?.os?.memoryFreeBytes ?? 0),
    ),
  };
}

function summarizeProcesses(nodes: readonly ReportingNode[]): object {
  const processes = nodes.flatMap(({ stats }) => stats?.process ?? []);
  return {
    cpu: { percent: Math.round(sumOf(processes, (process) => process.cpuPercent)) },
    open_file_descriptors: spreadOf(processes.flatMap((process) => process.openFileDescriptors ?? [])),
  };
}

function summarizeRuntimes(nodes: readonly ReportingNode[]): object {
  const heaps = nodes.flatMap(({ stats }) => stats?.heap ?? []);
  return {
    max_uptime_in_millis: spreadOf(nodes.flatMap(({ stats }) => stats?.uptimeMs ?? []))?.max,
    versions: tally(nodes, ({ info }) => info?.runtimeVersion).map(([version, count]) => ({ version, count })),
    mem: {
      heap_used_in_bytes: sumOf(heaps, (heap) => heap.usedBytes),
      heap_max_in_bytes: sumOf(heaps, (heap) => heap.maxBytes),
    },
    threads: sumOf(nodes, ({ stats }) => stats?.process?.threads ?? 0) || undefined,
  };
}

function discoveryTypeOf({ info }: ReportingNode): string {
  const { values } = Settings.decode(info?.settings ?? '');
  if (values.get('nats.servers')?.length) return 'nats';
  return values.get('discovery.seed_hosts')?.length ? 'seed_hosts' : 'single-node';
}

function distinct(nodes: readonly ReportingNode[], keyOf: (node: ReportingNode) => string): ReportingNode[] {
  return [...groupBy(nodes, keyOf).values()].map(([first]) => first);
}

function tally<Key>(nodes: readonly ReportingNode[], keyOf: (node: ReportingNode) => Key): [Key, number][] {
  return [...groupBy(nodes, keyOf)].map(([key, group]) => [key, group.length]);
}
