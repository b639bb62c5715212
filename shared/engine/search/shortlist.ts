import { Heap } from '../heap.js';

export interface Candidate {
  readonly doc: number;
  readonly score: number | undefined;
  readonly values: readonly unknown[];
  /** The value that it is collapsed on, as JSON. */
  readonly group: string | undefined;
}

/** Negative if `a` comes first. */
type Order = (a: Candidate, b: Candidate) => number;

/** The first so many of the candidates that it has been offered. */
export interface Shortlist {
  /** Undefined until the list is full. From then on, only a candidate that comes before this one can change it. */
  readonly last: Candidate | undefined;
  /** Returns whether the candidate got in. */
  offer(candidate: Candidate): boolean;
  /** In order. */
  finish(): Candidate[];
}

export class DocShortlist implements Shortlist {
  last: Candidate | undefined;
  private readonly heap: Heap<Candidate>;

  constructor(
    private readonly size: number,
    private readonly order: Order,
  ) {
    this.heap = new Heap((a, b) => order(a, b) > 0);
  }

  offer(candidate: Candidate): boolean {
    const { heap, last } = this;
    if (last === undefined) heap.push(candidate);
    else if (this.order(candidate, last) < 0) heap.replaceTop(candidate);
    else return false;
    if (heap.size === this.size) this.last = heap.top;
    return true;
  }

  finish(): Candidate[] {
    return this.heap.items.sort(this.order);
  }
}

/** Holds one candidate of a group at most: its first. */
export class GroupShortlist implements Shortlist {
  last: Candidate | undefined;
  private readonly heads = new Map<string | undefined, Candidate>();
  /** One of each group. It may have been bettered since, which is put right when it comes to the top. */
  private readonly heap: Heap<Candidate>;

  constructor(
    private readonly size: number,
    private readonly order: Order,
  ) {
    this.heap = new Heap((a, b) => order(a, b) > 0);
  }

  offer(candidate: Candidate): boolean {
    const { heads, heap } = this;
    const head = heads.get(candidate.group);
    const rival = head ?? this.last;
    if (rival !== undefined && this.order(candidate, rival) >= 0) return false;
    if (head === undefined && rival !== undefined) heads.delete(heap.pop().group);
    if (head === undefined) heap.push(candidate);
    heads.set(candidate.group, candidate);
    if (heads.size < this.size) return true;
    while (heap.top !== heads.get(heap.top.group)) heap.replaceTop(heads.get(heap.top.group) as Candidate);
    this.last = heap.top;
    return true;
  }

  finish(): Candidate[] {
    return [...this.heads.values()].sort(this.order);
  }
}
