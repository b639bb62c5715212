import { createHash } from 'node:crypto';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { readCount } from '../options.js';

const HASHES_MAX = 64;
const TOKENS_MAX = 16_384;
const SET_SIZE_MAX = 256;
const HASH_DIGITS = 16;

/** A signature of the set of terms: the least of their hashes in each bucket. Similar texts share much of it. */
export function minHashFilter(options: ObjectReader): TokenFilter {
  const hashCount = readCount(options, 'hash_count', 1);
  const bucketCount = readCount(options, 'bucket_count', 512);
  const setSize = readCount(options, 'hash_set_size', 1);
  const rotates = (options.boolean('with_rotation') ?? bucketCount > 1) && setSize === 1;
  if (hashCount > HASHES_MAX || setSize > SET_SIZE_MAX || hashCount * bucketCount * setSize > TOKENS_MAX)
    throw options.error(`takes at most [${HASHES_MAX}] hashes, sets of [${SET_SIZE_MAX}] and [${TOKENS_MAX}] tokens`);

  return (tokens, passage) => {
    const tables = Array.from({ length: hashCount }, () => Array.from({ length: bucketCount }, (): string[] => []));
    for (const { term } of tokens) tables.forEach((buckets, seed) => offer(buckets, hashOf(seed, term), setSize));
    const terms = tables.flatMap((buckets) => (rotates ? filled(buckets) : buckets).flat());
    return terms.map((term, position) => ({
      term,
      position,
      startOffset: 0,
      endOffset: passage.textLength,
      type: 'MIN_HASH',
    }));
  };
}

function hashOf(seed: number, term: string): string {
  return createHash('sha1').update(`${seed} ${term}`).digest('hex').slice(0, HASH_DIGITS);
}

function offer(buckets: string[][], hash: string, setSize: number): void {
  const least = buckets[parseInt(hash.slice(0, 8), 16) % buckets.length];
  if (least.includes(hash)) return;
  least.push(hash);
  least.sort().splice(setSize);
}

/** An empty bucket borrows from the next one that is not, going round. */
function filled(buckets: string[][]): string[][] {
  let next = buckets.find((least) => least.length > 0) ?? [];
  return buckets
    .toReversed()
    .map((least) => (next = least.length > 0 ? least : next))
    .reverse();
}
