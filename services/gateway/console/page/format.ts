const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

/** Such as `1 shard` or `2 shards`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

/** In UTC, without the parts at the end that are zero. */
export function formatInstant(epochMs: number): string {
  const text = new Date(epochMs).toISOString().replace('T', ' ');
  return text.replace(/( 00:00)?(:00)?\.000Z$|Z$/, '');
}
