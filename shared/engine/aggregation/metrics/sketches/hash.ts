// Hashes for counting distinct values. Each is asked for twice, with two seeds, to make 64 bits.
// Shards of one search must agree on them.

export const HIGH_SEED = 0x3c6ef372;
export const LOW_SEED = 0x1f83d9ab;

const asDouble = new Float64Array(1);
const asWords = new Int32Array(asDouble.buffer);

export function hashNumber(value: number, residual: number, seed: number): number {
  asDouble[0] = value;
  return mix(mix(mix(seed ^ asWords[0]) ^ asWords[1]) ^ residual);
}

export function hashBytes(bytes: Uint8Array, seed: number): number {
  let hash = mix(seed ^ bytes.length);
  for (let i = 0; i < bytes.length; i += 4) {
    let word = 0;
    for (let at = Math.min(i + 4, bytes.length) - 1; at >= i; at--) word = (word << 8) | bytes[at];
    hash = mix(hash ^ word);
  }
  return hash;
}

/** The finalizer of MurmurHash3: every bit of the word sways every bit of the result. */
function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}
