import type { ServerDuplexStream } from '@grpc/grpc-js';
import type { CallBatch, CallFrame, ReplyBatch, ReplyFrame } from '#proto/internal/link.js';
import { rejected } from '../../errors/common.js';
import { toFailure } from '../../errors/error.js';
import { CancellationSource } from '../cancellation.js';
import type { Call } from '../service.js';
import { FrameWriter } from './frame-writer.js';
import { grpc } from './library.js';
import type { LinkLimits } from './limits.js';
import { NO_BYTES } from './wire.js';

export type Dispatch = (path: string, request: Buffer, call: Call) => Promise<Buffer>;

/** The serving end of one stream from a peer. */
export class InboundLink {
  private readonly writer: FrameWriter<ReplyFrame>;
  /** Holds a cancelled call too, until its handler ends. */
  private readonly running = new Map<number, CancellationSource>();

  constructor(
    private readonly stream: ServerDuplexStream<CallBatch, ReplyBatch>,
    private readonly dispatch: Dispatch,
    private readonly limits: LinkLimits,
  ) {
    this.writer = new FrameWriter(stream, () => this.regulate());
  }

  get hasUnsentReplies(): boolean {
    return this.writer.backlogBytes > 0;
  }

  /** Serves until the stream ends. */
  start(onClose: () => void): void {
    const { stream } = this;
    stream.sendMetadata(new (grpc().Metadata)());
    stream.on('data', (batch: CallBatch) => batch.frames.forEach((frame) => this.receive(frame)));
    stream.on('end', () => stream.end());
    stream.on('close', () => {
      this.running.forEach((source) => source.cancel());
      onClose();
    });
  }

  private receive(frame: CallFrame): void {
    if (frame.cancel) this.running.get(frame.id)?.cancel();
    else if (this.running.size < this.limits.pendingCallsMax) void this.run(frame);
    else this.fail(frame.id, rejected(`[${this.running.size}] calls from this peer are running already`));
  }

  private async run({ id, path, request, timeoutMs, caller }: CallFrame): Promise<void> {
    const cancellation = new CancellationSource();
    this.running.set(id, cancellation);
    try {
      const response = await this.dispatch(path, request, { timeoutMs, cancellation, caller });
      if (!cancellation.cancelled) this.reply({ id, response, failure: undefined });
    } catch (error) {
      if (!cancellation.cancelled) this.fail(id, error);
    } finally {
      this.running.delete(id);
    }
  }

  private fail(id: number, error: unknown): void {
    this.reply({ id, response: NO_BYTES, failure: toFailure(error) });
  }

  private reply(frame: ReplyFrame): void {
    this.writer.write(frame, frame.response.length);
    this.regulate();
  }

  /** Takes no more calls from a peer that does not read its replies. */
  private regulate(): void {
    if (this.writer.backlogBytes > this.limits.pendingBytesMax) this.stream.pause();
    else if (this.stream.isPaused()) this.stream.resume();
  }
}
