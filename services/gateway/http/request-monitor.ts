import type { ServerResponse } from 'node:http';
import type { EndpointStats } from '#proto/v1/nodes.js';
import type { Logger } from '#shared/runtime/runtime.js';

const BOUNDS_MS = [0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000];

/** Counts and times the requests that routes have answered, and logs each at the level `debug`. */
export class RequestMonitor {
  /** By the route's pattern and not the client's path, so clients cannot make it grow. */
  private readonly endpoints = new Map<string, EndpointStats>();
  private readonly isLogging: boolean;

  constructor(private readonly log: Logger) {
    this.isLogging = log.isLevelEnabled('debug');
  }

  record(endpoint: string, { statusCode: status, req: request }: ServerResponse, tookMs: number): void {
    const stats = this.endpoints.get(endpoint) ?? this.add(endpoint);
    stats.replies.set(status, (stats.replies.get(status) ?? 0) + 1);
    stats.timeMs += tookMs;
    const bucket = stats.durations.find(({ boundMs }) => tookMs <= boundMs);
    if (bucket !== undefined) bucket.count++;
    if (!this.isLogging) return;

    // The query string may hold a body.
    const [path] = (request.url ?? '').split('?');
    const opaqueId = request.headers['x-opaque-id'];
    this.log.debug(
      { opaqueId, method: request.method, path, status, tookMs: Math.round(tookMs) },
      'answered a request',
    );
  }

  stats(): EndpointStats[] {
    return structuredClone([...this.endpoints.values()]);
  }

  private add(endpoint: string): EndpointStats {
    const durations = BOUNDS_MS.map((boundMs) => ({ boundMs, count: 0 }));
    const stats = { endpoint, replies: new Map<number, number>(), timeMs: 0, durations };
    this.endpoints.set(endpoint, stats);
    return stats;
  }
}
