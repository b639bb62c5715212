import { ZERO } from '#shared/text/ascii.js';

/** Copies shorter than this are faster in a loop than through a view and a native call. */
const SHORT_COPY_BYTES = 48;

/** The number of bits that an unsigned 32-bit value needs. */
export function bitWidth(value: number): number {
  return 32 - Math.clz32(value);
}

export function packedBytes(count: number, width: number): number {
  return Math.ceil((count * width) / 8);
}

/** A growing buffer of little-endian data. */
export class ByteWriter {
  bytes: Buffer<ArrayBuffer>;
  length = 0;

  constructor(capacity = 1024) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.max(this.length + count, this.bytes.length * 2));
    this.bytes.copy(grown, 0, 0, this.length);
    this.bytes = grown;
  }

  u8(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  u16(value: number): void {
    this.u8(value);
    this.u8(value >>> 8);
  }

  u32(value: number): void {
    this.u16(value);
    this.u16(value >>> 16);
  }

  f32(value: number): void {
    this.reserve(4);
    this.length = this.bytes.writeFloatLE(value, this.length);
  }

  /** Seven bits to a byte, lowest first; the top bit says that more follow. Takes any safe integer from zero. */
  varint(value: number): void {
    this.reserve(8);
    for (; value > 0x7fffffff; value = Math.floor(value / 128)) this.bytes[this.length++] = value | 0x80;
    for (; value > 0x7f; value >>>= 7) this.bytes[this.length++] = value | 0x80;
    this.bytes[this.length++] = value;
  }

  range(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    const { bytes } = this;
    if (end - start < SHORT_COPY_BYTES) {
      for (let from = start, to = this.length; from < end;) bytes[to++] = source[from++];
    } else {
      bytes.set(end - start === source.length ? source : source.subarray(start, end), this.length);
    }
    this.length += end - start;
  }

  /** The bytes of any typed array. */
  array(source: ArrayBufferView): void {
    this.range(new Uint8Array(source.buffer, source.byteOffset, source.byteLength), 0, source.byteLength);
  }

  /** UTF-8, with no length. */
  text(text: string): void {
    this.reserve(text.length * 3);
    const { bytes, length } = this;
    let copied = 0;
    if (text.length < SHORT_COPY_BYTES) {
      for (; copied < text.length && text.charCodeAt(copied) < 0x80; copied++) {
        bytes[length + copied] = text.charCodeAt(copied);
      }
    }
    this.length += copied === text.length ? copied : bytes.write(text, length);
  }

  /** A whole number, in decimal digits. */
  decimal(value: number): void {
    if (value < 0 || value > 0x7fffffff) return this.text(String(value));
    let digits = 1;
    for (let limit = 10; limit <= value; limit *= 10) digits++;
    this.reserve(digits);
    const { bytes, length } = this;
    for (let at = length + digits - 1, rest = value | 0; at >= length; at--, rest = (rest / 10) | 0)
      bytes[at] = ZERO + (rest % 10);
    this.length += digits;
  }

  /** `count` values of `width` bits, up to 31, with no gaps and the lowest bit first. */
  packed(values: Int32Array, count: number, width: number): void {
    if (width === 0) return;
    this.reserve(packedBytes(count, width));
    const { bytes } = this;
    let at = this.length;
    let pending = 0;
    let pendingBits = 0;
    for (let i = 0; i < count; i++) {
      const value = values[i];
      pending |= value << pendingBits;
      pendingBits += width;
      if (pendingBits < 32) continue;
      bytes[at++] = pending;
      bytes[at++] = pending >>> 8;
      bytes[at++] = pending >>> 16;
      bytes[at++] = pending >>> 24;
      pendingBits -= 32;
      pending = value >>> (width - pendingBits);
    }
    for (; pendingBits > 0; pendingBits -= 8, pending >>>= 8) bytes[at++] = pending;
    this.length = at;
  }

  /** What has been written, not copied. */
  view(): Buffer<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }
}
