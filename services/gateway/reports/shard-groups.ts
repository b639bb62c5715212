import type { ShardStats } from '#proto/v1/shards.js';

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group === undefined) groups.set(keyOf(item), [item]);
    else group.push(item);
  }
  return groups;
}

/** `{ "books": report(the copies of books), ... }` */
export function perIndex<Item extends { index: string }>(
  items: readonly Item[],
  report: (ofIndex: Item[], index: string) => object,
): Record<string, object> {
  const groups = [...groupBy(items, (item) => item.index)];
  return Object.fromEntries(groups.map(([index, ofIndex]) => [index, report(ofIndex, index)]));
}

/** `{ "0": [report(a copy of shard 0), ...], ... }` */
export function perShard(
  copies: readonly ShardStats[],
  report: (copy: ShardStats) => object,
): Record<string, object[]> {
  const groups = [...groupBy(copies, (copy) => copy.shard)];
  return Object.fromEntries(groups.map(([shard, ofShard]) => [shard, ofShard.map(report)]));
}

export function primariesOf(copies: readonly ShardStats[]): ShardStats[] {
  return copies.filter((copy) => copy.primary);
}
