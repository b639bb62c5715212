const MB = 1024 * 1024;

/** Of one request or response. */
export const MESSAGE_BYTES_MAX = 512 * MB;

/** Of one message from a client: the same as a REST body. */
export const PUBLIC_REQUEST_BYTES_MAX = 100 * MB;

/** A batch of frames is sent without waiting for the end of the tick once it is this large. */
export const BATCH_BYTES = MB;

/** What one link may have under way. Beyond either, a call is rejected with a 429. */
export interface LinkLimits {
  readonly pendingCallsMax: number;
  readonly pendingBytesMax: number;
}

export const defaultLimits: LinkLimits = { pendingCallsMax: 50_000, pendingBytesMax: MESSAGE_BYTES_MAX };
