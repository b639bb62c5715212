import type { ShardSnapshotStatus } from '#proto/v1/snapshots.js';
import { cancelled } from '#shared/errors/common.js';
import { blobName, blobPath, hashInName, hashOf, type OpenRepository } from '#shared/repository/repository.js';
import { commonSettings } from '#shared/repository/settings.js';
import type { Clock } from '#shared/runtime/runtime.js';
import { Serial } from '#shared/runtime/serial.js';
import { throttleOf } from './throttles.js';

/** So many pieces are in memory at a time. */
export const LANES = 4;

/** The content of one blob. */
export interface Piece {
  readonly sizeBytes: number;
  /** Filled in when it is first read, so that a piece which the repository has is not read again. */
  hash?: string;
  read(): Promise<Uint8Array>;
}

/** Puts one snapshot's blobs into the repository, for all of this node's shards, unless they are there already. */
export class BlobWriter {
  private readonly sharedByHash: Map<string, string>;
  private readonly lanes = Array.from({ length: LANES }, () => new Serial());
  private turn = 0;

  /** `shared` are the blobs of the repository's root. */
  constructor(
    readonly repository: OpenRepository,
    shared: readonly string[],
    private readonly snapshotUuid: string,
    private readonly clock: Clock,
  ) {
    this.sharedByHash = new Map(shared.map((blob) => [hashInName(blob), blob]));
  }

  /** Resolves to the blob's name, and counts it in `status`. */
  put(piece: Piece, status: ShardSnapshotStatus, isWanted: () => boolean): Promise<string> {
    return this.lanes[this.turn++ % LANES].run(async () => {
      if (!isWanted()) throw cancelled();
      let bytes: Uint8Array | undefined;
      piece.hash ??= await hashOf((bytes = await piece.read()));
      const blob = this.sharedByHash.get(piece.hash) ?? blobName(piece.hash, this.snapshotUuid);
      // A shared blob that has gone missing or been cut short is written again, which mends older snapshots too.
      if ((await this.repository.store.sizeOf(blobPath(blob))) !== piece.sizeBytes) {
        await this.write(blob, bytes ?? (await piece.read()), isWanted);
        status.incrementalFiles++;
        status.incrementalBytes += piece.sizeBytes;
      }
      status.processedFiles++;
      status.processedBytes += piece.sizeBytes;
      return blob;
    });
  }

  private async write(blob: string, bytes: Uint8Array, isWanted: () => boolean): Promise<void> {
    await throttleOf(this.repository, commonSettings.snapshotBytesPerSecond, this.clock).pass(bytes.length, isWanted);
    if (!isWanted()) throw cancelled();
    await this.repository.store.write(blobPath(blob), bytes);
  }
}
