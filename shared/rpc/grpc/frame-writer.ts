import type { Writable } from 'node:stream';
import { BATCH_BYTES } from './limits.js';

/** About what a frame takes besides its payload. */
const FRAME_BYTES = 96;

/** Sends the frames of one turn of the event loop as one message. */
export class FrameWriter<Frame> {
  /** Handed to this writer, and not yet to the socket. Grows while the peer does not read. */
  backlogBytes = 0;
  private frames: Frame[] = [];
  private batchBytes = 0;

  constructor(
    private readonly stream: Writable,
    private readonly onSent?: () => void,
  ) {}

  write(frame: Frame, payloadBytes: number): void {
    if (this.frames.push(frame) === 1) setImmediate(() => this.flush());
    this.batchBytes += payloadBytes + FRAME_BYTES;
    this.backlogBytes += payloadBytes + FRAME_BYTES;
    if (this.batchBytes >= BATCH_BYTES) this.flush();
  }

  private flush(): void {
    const { frames, batchBytes } = this;
    this.frames = [];
    this.batchBytes = 0;
    if (frames.length === 0 || !this.stream.writable) return;
    this.stream.write({ frames }, () => {
      this.backlogBytes -= batchBytes;
      this.onSent?.();
    });
  }
}
