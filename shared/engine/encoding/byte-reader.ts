/** Reads what a `ByteWriter` wrote. */
export class ByteReader {
  constructor(
    public bytes: Buffer,
    public position = 0,
  ) {}

  u8(): number {
    return this.bytes[this.position++];
  }

  varint(): number {
    let byte = this.bytes[this.position++];
    let value = byte & 0x7f;
    for (let scale = 128; byte > 0x7f; scale *= 128) {
      byte = this.bytes[this.position++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  text(length: number): string {
    this.position += length;
    return this.bytes.toString('utf8', this.position - length, this.position);
  }

  /** Not copied. */
  slice(length: number): Buffer {
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }
}

export function compareBytes(
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
): number {
  while (aStart < aEnd && bStart < bEnd) {
    const difference = a[aStart++] - b[bStart++];
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** A Buffer over the same bytes. One that crosses threads arrives as a plain Uint8Array. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
