import type { TermStart } from '#proto/internal/storage.js';

const TERMS_MAX = 256;

/**
 * Which primary term each sequence number of a log belongs to. A term has one primary, and that numbers each operation
 * once, so two logs that agree on an operation's term agree on it and on everything before it.
 */
export class TermHistory {
  constructor(public starts: readonly TermStart[]) {}

  /** Notes the next entry of the log. */
  record(term: number, seqNo: number): void {
    if (this.starts.at(-1)?.term !== term) this.starts = [...this.starts.slice(1 - TERMS_MAX), { term, seqNo }];
  }

  upTo(seqNo: number): TermStart[] {
    return this.starts.filter((start) => start.seqNo <= seqNo);
  }

  /** The last operation that two logs share, given where each ends; -1 if they have none that either remembers. */
  lastShared(maxSeqNo: number, other: TermHistory, otherMaxSeqNo: number): number {
    const shared = this.starts.findLast(({ term }) => other.starts.some((start) => start.term === term));
    return shared === undefined
      ? -1
      : Math.min(this.endOf(shared.term, maxSeqNo), other.endOf(shared.term, otherMaxSeqNo));
  }

  private endOf(term: number, maxSeqNo: number): number {
    const next = this.starts.find((start) => start.term > term);
    return next === undefined ? maxSeqNo : next.seqNo - 1;
  }
}
