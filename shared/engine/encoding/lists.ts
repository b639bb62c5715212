// Growing typed arrays. They are two classes so that each `push` sees one kind of array.

export class IntList {
  values: Int32Array<ArrayBuffer>;
  length = 0;

  constructor(capacity = 64) {
    this.values = new Int32Array(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = value;
  }

  pushRange(source: Uint32Array, start: number, count: number): void {
    const values = this.reserve(count);
    for (let i = 0, { length } = this; i < count; i++) values[length + i] = source[start + i];
    this.length += count;
  }

  /** The array, with room for `count` more. */
  reserve(count: number): Int32Array {
    while (this.length + count > this.values.length) this.grow();
    return this.values;
  }

  view(): Int32Array<ArrayBuffer> {
    return this.values.subarray(0, this.length);
  }

  private grow(): void {
    const grown = new Int32Array(this.values.length * 4);
    grown.set(this.values);
    this.values = grown;
  }
}

export class DoubleList {
  values = new Float64Array(64);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = value;
  }

  view(): Float64Array<ArrayBuffer> {
    return this.values.subarray(0, this.length);
  }

  private grow(): void {
    const grown = new Float64Array(this.length * 4);
    grown.set(this.values);
    this.values = grown;
  }
}
