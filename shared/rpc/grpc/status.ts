import type { StatusObject, status as Status } from '@grpc/grpc-js';
import { Failure } from '#proto/v1/common.js';
import { asPleiadError, toFailure, type PleiadError } from '../../errors/error.js';
import { grpc } from './library.js';
import { encode } from './wire.js';

/** The trailer that holds an encoded `pleiad.v1.Failure`. */
export const FAILURE_TRAILER = 'pleiad-failure-bin';

// Most gRPC clients drop a reply whose trailers exceed 8 KiB.
const FAILURE_BYTES_MAX = 3072;
const REASON_CHARS_MAX = 300;

type CodeName = keyof typeof Status;

const CODES_BY_TYPE = new Map<string, CodeName>([
  ['resource_already_exists_exception', 'ALREADY_EXISTS'],
  ['task_cancelled_exception', 'CANCELLED'],
  ['receive_timeout_transport_exception', 'DEADLINE_EXCEEDED'],
  ['corrupt_index_exception', 'DATA_LOSS'],
]);

const CODES_BY_HTTP_STATUS = new Map<number, CodeName>([
  [401, 'UNAUTHENTICATED'],
  [403, 'PERMISSION_DENIED'],
  [404, 'NOT_FOUND'],
  [408, 'DEADLINE_EXCEEDED'],
  [409, 'ABORTED'],
  [413, 'RESOURCE_EXHAUSTED'],
  [429, 'RESOURCE_EXHAUSTED'],
  [501, 'UNIMPLEMENTED'],
  [503, 'UNAVAILABLE'],
  [504, 'DEADLINE_EXCEEDED'],
]);

function codeOf({ type, status }: PleiadError): CodeName {
  return (
    CODES_BY_TYPE.get(type) ?? CODES_BY_HTTP_STATUS.get(status) ?? (status < 500 ? 'INVALID_ARGUMENT' : 'INTERNAL')
  );
}

/** How a failure reaches a client of the public API. One that is too large keeps its type, status and first words. */
export function toStatus(thrown: unknown): StatusObject {
  const error = asPleiadError(thrown);
  const reason = error.message.slice(0, REASON_CHARS_MAX).toWellFormed();
  const whole = encode(Failure, toFailure(error));
  const brief = Failure.create({ type: error.type, status: error.status, reason });
  const metadata = new (grpc().Metadata)();
  metadata.set(FAILURE_TRAILER, whole.length <= FAILURE_BYTES_MAX ? whole : encode(Failure, brief));
  return { code: grpc().status[codeOf(error)], details: `${error.type}: ${reason}`, metadata };
}
