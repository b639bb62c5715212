import { readdir, readFile } from 'node:fs/promises';
import { cpus, freemem, loadavg, totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import type { HeapStats, OsStats, ProcessStats } from '#proto/v1/nodes.js';

interface CpuTime {
  readonly busyMs: number;
  readonly availableMs: number;
}

/** Turns running totals into the share used since the previous reading. */
class CpuMeter {
  private previous: CpuTime = { busyMs: 0, availableMs: 0 };

  percent(now: CpuTime): number {
    const busyMs = now.busyMs - this.previous.busyMs;
    const availableMs = now.availableMs - this.previous.availableMs;
    this.previous = now;
    return availableMs > 0 ? Math.min(100, (100 * busyMs) / availableMs) : 0;
  }
}

/** Measures this process and its machine. */
export class ProcessSampler {
  private readonly processCpu = new CpuMeter();
  private readonly machineCpu = new CpuMeter();

  heap(): HeapStats {
    const heap = getHeapStatistics();
    return {
      usedBytes: heap.used_heap_size,
      committedBytes: heap.total_heap_size,
      maxBytes: heap.heap_size_limit,
      externalBytes: heap.external_memory,
    };
  }

  async process(): Promise<ProcessStats> {
    const { user, system } = process.cpuUsage();
    const busyMs = (user + system) / 1000;
    return {
      cpuPercent: this.processCpu.percent({ busyMs, availableMs: performance.now() * cpus().length }),
      cpuTotalMs: Math.round(busyMs),
      residentBytes: process.memoryUsage.rss(),
      openFileDescriptors: await countEntries('/dev/fd'),
      maxFileDescriptors: await fileDescriptorLimit(),
      threads: await countEntries('/proc/self/task'),
    };
  }

  machine(): OsStats {
    const times = cpus().map((cpu) => cpu.times);
    const busyMs = times.reduce((sum, { user, nice, sys, irq }) => sum + user + nice + sys + irq, 0);
    const idleMs = times.reduce((sum, { idle }) => sum + idle, 0);
    return {
      cpuPercent: this.machineCpu.percent({ busyMs, availableMs: busyMs + idleMs }),
      loadAverages: loadavg(),
      memoryTotalBytes: totalmem(),
      memoryFreeBytes: freemem(),
    };
  }
}

/** Undefined on a platform that has no such folder. */
async function countEntries(folder: string): Promise<number | undefined> {
  return (await readdir(folder).catch(() => undefined))?.length;
}

async function fileDescriptorLimit(): Promise<number | undefined> {
  const limits = await readFile('/proc/self/limits', 'utf8').catch(() => '');
  const match = /^Max open files\s+(\d+)/m.exec(limits);
  return match ? Number(match[1]) : undefined;
}
