import { LinkServiceDefinition } from '#proto/internal/link.js';
import { parsingError } from '../../errors/common.js';
import { asPleiadError, PleiadError } from '../../errors/error.js';
import type { MessageCodec, MethodDefinition, ServiceDefinition } from '../service.js';
import { MESSAGE_BYTES_MAX } from './limits.js';

export const NO_BYTES = Buffer.alloc(0);

export const LINK_PATH = pathOf(LinkServiceDefinition, LinkServiceDefinition.methods.exchange);

export function pathOf(definition: ServiceDefinition, method: MethodDefinition): string {
  return `/${definition.fullName}/${method.name}`;
}

export function encode<Message>(codec: MessageCodec<Message>, message: Message): Buffer {
  const bytes = codec.encode(message).finish();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Fails a message that the peer would not take, since sending it would break the link for every other call. */
export function encodeWithinLimit<Message>(codec: MessageCodec<Message>, message: Message): Buffer {
  const bytes = encode(codec, message);
  if (bytes.length <= MESSAGE_BYTES_MAX) return bytes;
  const reason = `a message of [${bytes.length}] bytes exceeds the limit of [${MESSAGE_BYTES_MAX}] between nodes`;
  throw new PleiadError(413, 'content_too_long_exception', reason);
}

export function decodeRequest(method: MethodDefinition, bytes: Buffer): unknown {
  try {
    return method.requestType.decode(bytes);
  } catch (error) {
    throw parsingError(`malformed request to [${method.name}]: ${asPleiadError(error).message}`);
  }
}
