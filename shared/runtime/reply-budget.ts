import type { Hit } from '#proto/v1/search.js';
import { illegalArgument, tooLarge } from '../errors/common.js';

/** Each takes memory on its way, even if it is not found. */
const NAMED_DOCUMENTS_MAX = 65_536;

export function checkDocumentCount(count: number): void {
  if (count <= NAMED_DOCUMENTS_MAX) return;
  throw illegalArgument(`a request gets at most [${NAMED_DOCUMENTS_MAX}] documents, but this one names [${count}]`);
}

/** Counts the documents that are gathered for one reply, since a short request can ask for any amount of them. */
export class ReplyBudget {
  private usedBytes = 0;

  constructor(private readonly limitBytes: number) {}

  /** The first always fits, so that whatever was indexed can be read. */
  take(bytes: number): void {
    const isFirst = this.usedBytes === 0;
    this.usedBytes += bytes;
    if (isFirst || this.usedBytes <= this.limitBytes) return;
    throw tooLarge(`the reply would be longer than [${this.limitBytes}] bytes: ask for fewer documents at a time`);
  }

  takeHit({ source, fields, highlight, explanation, innerHits }: Hit): void {
    const textLength = (fields?.length ?? 0) + (highlight?.length ?? 0) + (explanation?.length ?? 0);
    this.take((source?.length ?? 0) + textLength + (innerHits?.length ?? 0));
  }
}
