import type { WriteItem } from '#proto/v1/documents.js';
import type { Call } from '#shared/rpc/service.js';
import type { Settings } from '#shared/settings/setting.js';
import {
  SLOW_LOG_LEVELS,
  type SlowLogLevel,
  slowLogSourceSettings,
  slowLogThresholds,
} from '#shared/settings/slow-log-settings.js';
import { type ShardContext, shardName } from './shard-context.js';

/** The log is written synchronously, so a line must not be as long as a body can be. */
const SOURCE_LENGTH_MAX = 65_536;
const UTF8_BYTES_PER_CHARACTER_MAX = 3;

type Phase = keyof typeof slowLogThresholds;

interface Search {
  readonly body: string;
  readonly statsGroups: readonly string[];
}

export function logSearchIfSlow(
  shard: ShardContext,
  phase: 'query' | 'fetch',
  tookMs: number,
  { body, statsGroups }: Search,
  call: Call | undefined,
): void {
  const level = levelOf(shard.settings(), phase, tookMs);
  if (level === undefined) return;
  const stats = statsGroups.length > 0 ? statsGroups : undefined;
  write(shard, level, phase, tookMs, call, { stats, source: body.slice(0, SOURCE_LENGTH_MAX) });
}

/** A request's documents are analysed together, so they are timed together. The longest stands for them. */
export function logWriteIfSlow(
  shard: ShardContext,
  tookMs: number,
  items: readonly WriteItem[],
  call: Call | undefined,
): void {
  const settings = shard.settings();
  const level = levelOf(settings, 'index', tookMs);
  if (level === undefined || items.length === 0) return;
  const { id, routing, source } = items.reduce((longest, item) =>
    item.source.length > longest.source.length ? item : longest,
  );
  write(shard, level, 'index', tookMs, call, {
    documents: items.length,
    id,
    routing,
    source: excerpt(source, settings),
  });
}

function levelOf(settings: Settings, phase: Phase, tookMs: number): SlowLogLevel | undefined {
  const { limitsMs, level } = slowLogThresholds[phase];
  for (let rank = 0; rank < limitsMs.length; rank++) {
    const limitMs = settings.get(limitsMs[rank]);
    if (limitMs < 0 || tookMs < limitMs) continue;
    return rank <= SLOW_LOG_LEVELS.indexOf(settings.get(level)) ? SLOW_LOG_LEVELS[rank] : undefined;
  }
  return undefined;
}

function excerpt(source: Buffer, settings: Settings): string | undefined {
  const length = Math.min(settings.get(slowLogSourceSettings.length), SOURCE_LENGTH_MAX);
  if (length === 0) return undefined;
  const text = source.toString('utf8', 0, length * UTF8_BYTES_PER_CHARACTER_MAX);
  // JSON has no line break within a string.
  const lines = settings.get(slowLogSourceSettings.reformat) ? text.split('\n').map((line) => line.trim()) : [text];
  return lines.join('').slice(0, length);
}

/** A threshold is a request for its lines, so it outranks `logger.level` unless that is `off`. */
function write(
  { runtime: { log }, id }: ShardContext,
  level: SlowLogLevel,
  phase: Phase,
  tookMs: number,
  call: Call | undefined,
  details: object,
): void {
  if (log.level === 'silent') return;
  const where = { slowlog: phase, index: id.index, shard: id.shard };
  const entry = { tookMs: Math.round(tookMs), opaqueId: call?.caller?.opaqueId, ...details };
  log.child(where, { level })[level](entry, `slow ${phase === 'index' ? 'write' : phase} on ${shardName(id)}`);
}
