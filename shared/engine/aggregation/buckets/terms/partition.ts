// Terms fall in the same partitions as in Elasticsearch, so a client that pages by partition sees the same pages.
import MurmurHash3 from 'imurmurhash';
import type { Numeric } from '../../../numeric.js';

const TERM_SEED = 31;
const BELOW_SIGN = (1n << 63n) - 1n;

export function partitionOf(term: Buffer | Numeric, isDouble: boolean, partitions: number): number {
  const hash = typeof term === 'object' ? hashBytes(term) : mix(isDouble ? sortableBits(Number(term)) : BigInt(term));
  const modulus = BigInt(partitions);
  return Number(((hash % modulus) + modulus) % modulus);
}

function hashBytes(term: Buffer): bigint {
  return BigInt(MurmurHash3(term.toString('latin1'), TERM_SEED).result() | 0);
}

/** The long that sorts as the double does. */
function sortableBits(value: number): bigint {
  const [bits] = new BigInt64Array(Float64Array.of(value).buffer);
  return bits < 0n ? bits ^ BELOW_SIGN : bits;
}

/** Variant 9 of David Stafford's 64-bit mixers. */
function mix(long: bigint): bigint {
  let bits = BigInt.asUintN(64, long);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 32n)) * 0x4cd6944c5cc20b6dn);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 29n)) * 0xfc12c5b19d3259e9n);
  return BigInt.asIntN(64, bits ^ (bits >> 32n));
}
