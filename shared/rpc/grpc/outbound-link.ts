import type { ChannelOptions, Client, ClientDuplexStream, StatusObject } from '@grpc/grpc-js';
import { CallBatch, ReplyBatch, type CallFrame, type ReplyFrame } from '#proto/internal/link.js';
import { cancelled, rejected } from '../../errors/common.js';
import { fromFailure, type PleiadError } from '../../errors/error.js';
import type { Timer } from '../../runtime/runtime.js';
import { systemClock } from '../../runtime/system.js';
import type { Call } from '../service.js';
import { disconnected, timedOut } from '../transport.js';
import { channelSecurity, type ClientTls } from './channel-security.js';
import { FrameWriter } from './frame-writer.js';
import { commonOptions, grpc } from './library.js';
import type { LinkLimits } from './limits.js';
import { TOKEN_HEADER } from './peer-trust.js';
import { encode, LINK_PATH, NO_BYTES } from './wire.js';

/** The kernel would go on trying for minutes, at ever longer intervals. */
const CONNECT_TIMEOUT_MS = 10_000;

const channelOptions: ChannelOptions = {
  ...commonOptions,
  // A connection of its own, which shares neither a socket nor a reconnection back-off with any other link.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.enable_http_proxy': 0,
  'grpc.enable_retries': 0,
  'grpc.service_config_disable_resolution': 1,
  'grpc-node.flow_control_window': 8 * 1024 * 1024,
};

/** gRPC reports a failed handshake only in words. */
const TLS_FAILURE = /certificate|\bSSL\b|\bTLS\b/i;

export interface LinkOptions {
  readonly limits: LinkLimits;
  readonly tls: ClientTls | undefined;
  readonly token: string | undefined;
  readonly onClose: () => void;
  /** One end does not trust the other. Trying again will not help. */
  readonly onDistrust: (why: string) => void;
}

interface PendingCall {
  readonly requestBytes: number;
  readonly resolve: (response: Buffer) => void;
  readonly reject: (error: PleiadError) => void;
  timer: Timer | undefined;
  stopListening: (() => void) | undefined;
}

/** The calling end of one stream to a peer. It never reconnects: once broken, it is replaced. */
export class OutboundLink {
  private readonly client: Client;
  private readonly stream: ClientDuplexStream<CallBatch, ReplyBatch>;
  private readonly writer: FrameWriter<CallFrame>;
  private readonly connectTimer: Timer;
  private readonly pending = new Map<number, PendingCall>();
  private pendingBytes = 0;
  private lastId = 0;
  private closed = false;

  constructor(
    readonly address: string,
    private readonly options: LinkOptions,
  ) {
    const { Client, Metadata } = grpc();
    const security = channelSecurity(address, options.tls);
    this.client = new Client(`dns:${address}`, security.credentials, { ...channelOptions, ...security.options });
    const metadata = new Metadata();
    if (options.token !== undefined) metadata.set(TOKEN_HEADER, options.token);
    this.stream = this.client.makeBidiStreamRequest(
      LINK_PATH,
      (batch: CallBatch) => encode(CallBatch, batch),
      (bytes) => ReplyBatch.decode(bytes),
      metadata,
    );
    this.writer = new FrameWriter(this.stream);
    this.connectTimer = systemClock.after(CONNECT_TIMEOUT_MS, () => this.close('could not connect in time'));
    this.stream.on('metadata', () => this.connectTimer.cancel());
    this.stream.on('data', (batch: ReplyBatch) => batch.frames.forEach((frame) => this.receive(frame)));
    this.stream.on('error', (error: Error & Partial<StatusObject>) => this.fail(error));
    this.stream.on('end', () => this.close('the peer closed the connection'));
  }

  call(path: string, request: Buffer, { timeoutMs, cancellation, caller }: Call = {}): Promise<Buffer> {
    if (cancellation?.cancelled) return Promise.reject(cancelled());
    if (!this.hasRoomFor(request.length)) {
      const load = `[${this.pending.size}] calls of [${this.pendingBytes}] bytes`;
      return Promise.reject(rejected(`[${this.address}] has yet to answer ${load}`));
    }
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      const call: PendingCall = {
        requestBytes: request.length,
        resolve,
        reject,
        timer: undefined,
        stopListening: undefined,
      };
      this.pending.set(id, call);
      this.pendingBytes += request.length;
      this.writer.write({ id, path, request, timeoutMs, cancel: false, caller }, request.length);
      if (timeoutMs !== undefined) {
        call.timer = systemClock.after(timeoutMs, () => this.abandon(id, timedOut(this.address, timeoutMs)));
      }
      call.stopListening = cancellation?.onCancel(() => this.abandon(id, cancelled()));
    });
  }

  /** Fails every pending call. */
  close(why: string): void {
    if (this.closed) return;
    this.closed = true;
    this.options.onClose();
    this.connectTimer.cancel();
    this.stream.cancel();
    this.client.close();
    const error = disconnected(this.address, why);
    for (const id of this.pending.keys()) this.take(id)?.reject(error);
  }

  private fail({ code, message, details = message }: Error & Partial<StatusObject>): void {
    if (code === grpc().status.UNAUTHENTICATED || TLS_FAILURE.test(details)) this.options.onDistrust(details);
    this.close(details);
  }

  private hasRoomFor(requestBytes: number): boolean {
    // A call that has timed out is no longer pending, but its bytes stay in the backlog while the peer is frozen.
    const heldBytes = Math.max(this.pendingBytes, this.writer.backlogBytes);
    const { pendingCallsMax, pendingBytesMax } = this.options.limits;
    return this.pending.size < pendingCallsMax && heldBytes + requestBytes <= pendingBytesMax;
  }

  private receive({ id, response, failure }: ReplyFrame): void {
    const call = this.take(id);
    if (failure) call?.reject(fromFailure(failure));
    else call?.resolve(response);
  }

  private abandon(id: number, error: PleiadError): void {
    this.take(id)?.reject(error);
    this.writer.write({ id, path: '', request: NO_BYTES, cancel: true, caller: undefined }, 0);
  }

  private take(id: number): PendingCall | undefined {
    const call = this.pending.get(id);
    if (!call) return undefined;
    this.pending.delete(id);
    this.pendingBytes -= call.requestBytes;
    call.timer?.cancel();
    call.stopListening?.();
    return call;
  }
}
