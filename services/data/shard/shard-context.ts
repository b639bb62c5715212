import type { ShardId } from '#proto/internal/state.js';
import type { Schema } from '#proto/internal/storage.js';
import type { Settings } from '#shared/settings/setting.js';
import type { DataContext } from '../context.js';
import type { ShardActivity } from './activity.js';

/** What the parts of one shard copy share. */
export interface ShardContext extends DataContext {
  readonly id: ShardId;
  readonly activity: ShardActivity;
  /** The index's, as of the latest cluster state. */
  settings(): Settings;
  schema(): Schema;
  /** Takes the copy out of service. */
  fail(error: unknown): void;
}

export function shardName({ index, shard }: ShardId): string {
  return `[${index}][${shard}]`;
}

/** The name of its folder, too. */
export function shardKey({ indexUuid, shard }: Omit<ShardId, 'index'>): string {
  return `${indexUuid}.${shard}`;
}
