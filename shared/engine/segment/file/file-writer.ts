import { ByteWriter } from '../../encoding/byte-writer.js';
import { type Extent, PAGE_BYTES, type PageSink } from './pages.js';

const RUN_BYTES = 16 * PAGE_BYTES;

/** Writes a file of any size through a bounded buffer. */
export class FileWriter extends ByteWriter {
  private drained = 0;

  constructor(private readonly sink: PageSink) {
    super(PAGE_BYTES);
  }

  get position(): number {
    return this.drained + this.length;
  }

  /** Hands whole pages to the sink if enough have gathered. Writers call it after each block. */
  drain(): void {
    if (this.length >= RUN_BYTES) this.emit(this.length - (this.length % PAGE_BYTES));
  }

  /** Writes typed arrays one after another. */
  section(...arrays: ArrayBufferView[]): Extent {
    const offset = this.position;
    for (const array of arrays) this.array(array);
    this.drain();
    return { offset, length: this.position - offset };
  }

  /** Returns the size of the file. */
  finish(): number {
    if (this.length > 0) this.emit(this.length);
    return this.drained;
  }

  private emit(count: number): void {
    this.sink(new Uint8Array(this.bytes.subarray(0, count)));
    this.bytes.copyWithin(0, count, this.length);
    this.length -= count;
    this.drained += count;
  }
}
