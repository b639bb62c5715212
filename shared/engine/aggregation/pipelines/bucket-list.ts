import { encodeDouble } from '#shared/json/float.js';
import { Double, type Result } from '../result.js';

/** Where a bucket of a keyed result keeps its name while it is in a list. */
const NAME = Symbol('name');

type Listed = Result & { readonly [NAME]?: string };

/** Undefined if the result has no buckets, or just one. */
export function bucketsOf({ buckets }: Result): readonly Result[] | undefined {
  if (!(buckets instanceof Map)) return buckets as readonly Result[] | undefined;
  return Array.from(buckets as Map<string, Result>, ([name, bucket]): Listed => ({ ...bucket, [NAME]: name }));
}

export function withBuckets(result: Result, buckets: readonly Listed[]): Result {
  const isKeyed = result.buckets instanceof Map;
  return { ...result, buckets: isKeyed ? new Map(buckets.map((bucket) => [bucket[NAME]!, bucket])) : buckets };
}

export function keyAsString(bucket: Listed): string {
  return bucket[NAME] ?? spell(bucket.key_as_string ?? bucket.key ?? '');
}

/** What a bucket sorts by, under `_key`. */
export function keyParts(bucket: Listed): readonly unknown[] {
  const key: unknown = bucket.key ?? bucket[NAME];
  const parts: unknown[] = key instanceof Map ? [...key.values()] : [key].flat();
  return parts.map((part) => (part instanceof Double ? part.value : part));
}

export function spell(key: unknown): string {
  if (key instanceof Map) return `{${Array.from(key, ([name, part]) => `${name}=${spell(part)}`).join(', ')}}`;
  return key instanceof Double ? encodeDouble(key.value) : String(key);
}
