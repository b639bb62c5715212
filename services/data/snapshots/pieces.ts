import type { CommittedSegment } from '#proto/internal/storage.js';
import { PAGE_BYTES, pageRun } from '#shared/engine/segment/file/pages.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { Piece } from './blob-writer.js';

/** The pieces of each copy's last snapshot, whose hashes the next one need not work out again. */
const lastPieces = new WeakMap<ShardContext, Map<string, Piece[]>>();

/** For each segment, the pieces that it is stored as. */
export function piecesOf(shard: ShardContext, segments: readonly CommittedSegment[], chunkBytes: number): Piece[][] {
  const known = lastPieces.get(shard);
  const pieces = new Map<string, Piece[]>();
  for (const segment of segments) {
    const key = `${segment.file}/${chunkBytes}`;
    pieces.set(key, known?.get(key) ?? cut(shard, segment, chunkBytes));
  }
  lastPieces.set(shard, pieces);
  return [...pieces.values()];
}

function cut(shard: ShardContext, { file, sizeBytes: fileBytes }: CommittedSegment, chunkBytes: number): Piece[] {
  return Array.from({ length: Math.ceil(fileBytes / chunkBytes) }, (_, chunk) => {
    const offset = chunk * chunkBytes;
    const sizeBytes = Math.min(chunkBytes, fileBytes - offset);
    async function read(): Promise<Uint8Array> {
      try {
        const count = Math.ceil(sizeBytes / PAGE_BYTES);
        return Buffer.concat(
          await shard.store.read({ id: file, sizeBytes: fileBytes }, pageRun(offset / PAGE_BYTES, count)),
        );
      } catch (error) {
        // A replica can take this copy's place, in the snapshot too.
        shard.fail(error);
        throw shardNotAvailable(asPleiadError(error).message);
      }
    }
    return { sizeBytes, read };
  });
}
