import { PleiadError } from '#shared/errors/error.js';
import { TERM_BYTES_MAX, type TermSink } from '../indexing/document-sink.js';

export const TERM_TOO_LONG = 'max_bytes_length_exceeded_exception';

const BYTES_PER_UNIT_MAX = 3;
const scratch = Buffer.allocUnsafeSlow(TERM_BYTES_MAX);

/** Throws if the dictionary cannot hold the term. */
export function checkTermLength(term: string): void {
  if (term.length * BYTES_PER_UNIT_MAX <= TERM_BYTES_MAX) return;
  const bytes = Buffer.byteLength(term);
  if (bytes <= TERM_BYTES_MAX) return;
  const reason = `bytes can be at most ${TERM_BYTES_MAX} in length; got ${bytes}`;
  throw new PleiadError(400, TERM_TOO_LONG, reason);
}

export function addTerm(sink: TermSink, term: string, position: number): void {
  checkTermLength(term);
  sink.add(scratch, encode(term), position);
}

/** For a short ASCII word, a loop is quicker than the call into Node's encoder. */
function encode(term: string): number {
  for (let i = 0; i < term.length; i++) {
    const code = term.charCodeAt(i);
    if (code >= 0x80) return scratch.write(term);
    scratch[i] = code;
  }
  return term.length;
}
