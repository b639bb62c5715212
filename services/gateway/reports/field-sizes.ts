import type { ShardStats } from '#proto/v1/shards.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { sumOf } from './quantities.js';

type SizeName = 'fielddataBytes' | 'completionBytes';

/** Fielddata goes only with its segment, so none is ever evicted. */
export function fielddataSection(shards: readonly ShardStats[], patterns?: readonly string[]): object {
  const { total, fields } = summarize(shards, 'fielddataBytes', 'memory_size_in_bytes', patterns);
  return { memory_size_in_bytes: total, evictions: 0, fields };
}

export function completionSection(shards: readonly ShardStats[], patterns?: readonly string[]): object {
  const { total, fields } = summarize(shards, 'completionBytes', 'size_in_bytes', patterns);
  return { size_in_bytes: total, fields };
}

/** The fields that any of the patterns matches, by name. */
export function bytesByField(
  shards: readonly ShardStats[],
  name: SizeName,
  patterns: readonly string[] = ['*'],
): [string, number][] {
  const sizes = new Map<string, number>();
  for (const shard of shards)
    for (const [field, bytes] of shard[name]) sizes.set(field, (sizes.get(field) ?? 0) + bytes);
  const matchers = patterns.map((pattern) => wildcardMatcher(pattern));
  return [...sizes].filter(([field]) => matchers.some((matches) => matches(field))).sort();
}

function summarize(
  shards: readonly ShardStats[],
  name: SizeName,
  key: string,
  patterns: readonly string[] | undefined,
): { total: number; fields: object | undefined } {
  const listed =
    patterns && bytesByField(shards, name, patterns).map(([field, bytes]) => [field, { [key]: bytes }] as const);
  return {
    total: sumOf(bytesByField(shards, name), ([, bytes]) => bytes),
    fields: listed && Object.fromEntries(listed),
  };
}
