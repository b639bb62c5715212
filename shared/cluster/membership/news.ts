// A committed diff as it is broadcast.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { ClusterStateDiff } from '#proto/internal/state.js';

const INFLATED_BYTES_MAX = 64 << 20;

export function encodeNews(diff: ClusterStateDiff): Uint8Array {
  return deflateRawSync(ClusterStateDiff.encode(diff).finish(), { level: 1 });
}

/** Undefined for a message that is no diff. The node will pull the state anyway. */
export function decodeNews(message: Uint8Array): ClusterStateDiff | undefined {
  try {
    return ClusterStateDiff.decode(inflateRawSync(message, { maxOutputLength: INFLATED_BYTES_MAX }));
  } catch {
    return undefined;
  }
}
