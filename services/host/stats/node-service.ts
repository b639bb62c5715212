import { arch, availableParallelism, release, type } from 'node:os';
import type { NodeServiceDefinition } from '#proto/internal/node.js';
import { NodeStats, type NodeInfo } from '#proto/v1/nodes.js';
import type { Service } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import { diskStats } from './disk-stats.js';
import { ProcessSampler } from './process-sampler.js';

/** Gives the figures that only one part of the node knows. */
export type StatsSource = () => Partial<NodeStats>;

export interface NodeServiceOptions {
  readonly clock: Clock;
  readonly settings: Settings;
  readonly dataPath: string;
  readonly transportBoundAddresses: string[];
  readonly httpBoundAddresses: string[];
  readonly sources: readonly StatsSource[];
}

export function createNodeService(options: NodeServiceOptions): Service<NodeServiceDefinition> {
  const { clock, dataPath, sources } = options;
  const sampler = new ProcessSampler();
  const startedAt = clock.elapsed();
  const info: NodeInfo = {
    settings: options.settings.encode(),
    pid: process.pid,
    startTimeMs: clock.now(),
    runtimeVersion: process.versions.node,
    v8Version: process.versions.v8,
    heapMaxBytes: sampler.heap().maxBytes,
    osName: type(),
    osVersion: release(),
    osArch: arch(),
    availableProcessors: availableParallelism(),
    transportBoundAddresses: options.transportBoundAddresses,
    httpBoundAddresses: options.httpBoundAddresses,
  };

  async function stats(): Promise<NodeStats> {
    const figures = NodeStats.create({
      timestampMs: clock.now(),
      uptimeMs: Math.round(clock.elapsed() - startedAt),
      heap: sampler.heap(),
      process: await sampler.process(),
      os: sampler.machine(),
      disk: await diskStats(dataPath),
    });
    return sources.reduce((known, source) => withFigures(known, source()), figures);
  }

  return { info: () => Promise.resolve(info), stats };
}

/** A later source overrides an earlier, except that thread pools add up, and a write's first stage is the coordinator's. */
function withFigures(known: NodeStats, added: Partial<NodeStats>): NodeStats {
  const [earlier, later] = [known.indexingPressure, added.indexingPressure];
  const indexingPressure = earlier && later ? { ...later, coordinating: earlier.coordinating } : (later ?? earlier);
  const threadPools = [...known.threadPools, ...(added.threadPools ?? [])];
  return { ...known, ...added, indexingPressure, threadPools };
}
