import { crc32 } from 'node:zlib';
import type { CopySegmentRequest } from '#proto/internal/replication.js';
import type { Commit } from '#proto/internal/storage.js';
import type { RecoveryStats } from '#proto/v1/shards.js';
import { PleiadError } from '#shared/errors/error.js';
import type { DataContext } from '../context.js';

/** The segments that a recovering copy has been sent so far. */
export class IncomingSegments {
  /** By the primary's number for each. */
  private readonly files = new Map<number, { readonly id: number; sizeBytes: number }>();

  constructor(
    private readonly context: DataContext,
    private readonly stats: RecoveryStats,
  ) {}

  async receive(request: CopySegmentRequest): Promise<void> {
    const { file: theirs, offset, pages, checksum, filesTotal, bytesTotal } = request;
    const { holds, store, space } = this.context;
    const file = this.files.get(theirs) ?? { id: holds.create(), sizeBytes: 0 };
    this.files.set(theirs, file);
    if (offset < file.sizeBytes) return;
    if (offset > file.sizeBytes || crc32(pages) !== checksum) throw recoveryFailed('a segment was damaged on its way');
    if (!space.claim(pages.length)) throw recoveryFailed('the disk is full');
    await store.append(file.id, new Uint8Array(pages));
    file.sizeBytes += pages.length;
    Object.assign(this.stats, { stage: 'INDEX', filesTotal, bytesTotal, filesRecovered: this.files.size - 1 });
    this.stats.bytesRecovered += pages.length;
    this.stats.sourceThrottleMs += request.throttleMs;
  }

  /** The primary's commit, with this node's numbers for its files. */
  adopt(commit: Commit): Commit {
    const segments = commit.segments.map((segment) => {
      const file = this.files.get(segment.file);
      if (file?.sizeBytes !== segment.sizeBytes) throw recoveryFailed('a segment has not arrived whole');
      return { ...segment, file: file.id };
    });
    this.stats.filesRecovered = segments.length;
    return { ...commit, segments };
  }

  release(): void {
    this.context.holds.release([...this.files.values()].map(({ id }) => id));
    this.files.clear();
  }
}

function recoveryFailed(reason: string): PleiadError {
  return new PleiadError(500, 'recovery_failed_exception', reason);
}
