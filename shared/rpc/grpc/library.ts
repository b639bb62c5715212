import { createRequire } from 'node:module';
import type * as Grpc from '@grpc/grpc-js';
import { BATCH_BYTES, MESSAGE_BYTES_MAX } from './limits.js';

let library: typeof Grpc | undefined;

/** Loaded on first use: a node that is a whole cluster may never need it. */
export function grpc(): typeof Grpc {
  return (library ??= createRequire(import.meta.url)('@grpc/grpc-js') as typeof Grpc);
}

export const commonOptions: Grpc.ChannelOptions = {
  // The largest message may come last in a batch that is nearly full.
  'grpc.max_receive_message_length': MESSAGE_BYTES_MAX + 2 * BATCH_BYTES,
  'grpc.enable_channelz': 0,
};
