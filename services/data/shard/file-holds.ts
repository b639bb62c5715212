import type { SegmentStore } from '../store/segment-store.js';

/** Counts the snapshots, commits and jobs that need each segment file, and drops a file when the last lets go. */
export class FileHolds {
  private readonly counts = new Map<number, number>();

  constructor(private readonly store: SegmentStore) {}

  /** A new file, held once. */
  create(): number {
    const id = this.store.create();
    this.hold([id]);
    return id;
  }

  hold(ids: readonly number[]): void {
    for (const id of ids) this.counts.set(id, (this.counts.get(id) ?? 0) + 1);
  }

  release(ids: readonly number[]): void {
    for (const id of ids) {
      const left = (this.counts.get(id) ?? 0) - 1;
      if (left > 0) this.counts.set(id, left);
      else if (this.counts.delete(id)) this.store.drop(id);
    }
  }

  held(): Set<number> {
    return new Set(this.counts.keys());
  }
}
