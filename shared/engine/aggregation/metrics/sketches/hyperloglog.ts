// Counts distinct 64-bit hashes. Few are kept as they are, and counted exactly. More go into the registers of a
// HyperLogLog (Flajolet and others, 2007), read with Ertl's estimator (2017), which needs no table of corrections.

const PRECISION_MIN = 4;
const PRECISION_MAX = 18;
const LOAD_MAX = 0.75;
const FIRST_SLOTS = 8;
const RANK_MAX = 33;

/** In base64: pairs of 32-bit words, or else a byte for each register. */
export type HyperLogLogPartial = readonly [isExact: boolean, data: string];

/** The least precision that counts `threshold` values exactly. There are 2^precision registers. */
export function precisionFor(threshold: number): number {
  const bits = Math.floor(Math.log2(4 * Math.ceil(threshold / LOAD_MAX))) + 1;
  return Math.min(Math.max(bits, PRECISION_MIN), PRECISION_MAX);
}

export class HyperLogLog {
  /** Open addressing, two words to a slot. The first word is made odd, so that 0 marks a free slot. */
  private hashes = new Int32Array(2 * FIRST_SLOTS);
  private hashCount = 0;
  private registers: Uint8Array | undefined;

  constructor(
    private readonly precision: number,
    private readonly reserve: (bytes: number) => void = () => {},
  ) {}

  add(high: number, low: number): void {
    const { registers } = this;
    if (registers === undefined) return this.keep(high | 1, low);
    const register = high >>> (32 - this.precision);
    const rank = Math.clz32(low) + 1;
    if (rank > registers[register]) registers[register] = rank;
  }

  merge([isExact, data]: HyperLogLogPartial): void {
    const bytes = Uint8Array.from(Buffer.from(data, 'base64'));
    if (isExact) return this.addAll(new Int32Array(bytes.buffer));
    const registers = this.registers ?? this.switchToRegisters();
    for (let i = 0; i < registers.length; i++) registers[i] = Math.max(registers[i], bytes[i]);
  }

  partial(): HyperLogLogPartial {
    const data = this.registers ?? this.hashes.filter((_, i, words) => words[i & ~1] !== 0);
    return [this.registers === undefined, Buffer.from(data.buffer).toString('base64')];
  }

  count(): number {
    const { registers } = this;
    if (registers === undefined) return this.hashCount;
    const byRank = new Int32Array(RANK_MAX + 1);
    for (const rank of registers) byRank[rank]++;
    let sum = 0;
    for (let rank = RANK_MAX; rank >= 1; rank--) sum = (sum + byRank[rank]) / 2;
    sum += registers.length * sigma(byRank[0] / registers.length);
    return Math.round(registers.length ** 2 / (2 * Math.LN2 * sum));
  }

  private keep(high: number, low: number): void {
    const { hashes } = this;
    const mask = hashes.length - 2;
    let at = (low << 1) & mask;
    for (; hashes[at] !== 0; at = (at + 2) & mask) {
      if (hashes[at] === high && hashes[at + 1] === low) return;
    }
    hashes[at] = high;
    hashes[at + 1] = low;
    if (++this.hashCount <= (hashes.length / 2) * LOAD_MAX) return;
    if (this.hashCount > (2 ** this.precision / 4) * LOAD_MAX) this.switchToRegisters();
    else this.rehash(2 * hashes.length);
  }

  private switchToRegisters(): Uint8Array {
    this.reserve(2 ** this.precision);
    this.registers = new Uint8Array(2 ** this.precision);
    this.rehash(0);
    return this.registers;
  }

  private rehash(words: number): void {
    const { hashes } = this;
    this.reserve((words - hashes.length) * hashes.BYTES_PER_ELEMENT);
    this.hashes = new Int32Array(words);
    this.hashCount = 0;
    this.addAll(hashes);
  }

  private addAll(pairs: Int32Array): void {
    for (let at = 0; at < pairs.length; at += 2) {
      if (pairs[at] !== 0) this.add(pairs[at], pairs[at + 1]);
    }
  }
}

/** Ertl's correction for the share of registers that are empty: x + x² + 2x⁴ + 4x⁸ and so on. */
function sigma(share: number): number {
  let sum = share;
  for (let power = share ** 2, weight = 1; sum + power * weight !== sum; power **= 2, weight *= 2)
    sum += power * weight;
  return sum;
}
