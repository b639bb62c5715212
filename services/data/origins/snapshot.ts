import assert from 'node:assert';
import type { StoredSegment } from '#proto/internal/repository.js';
import { CommittedSegment } from '#proto/internal/storage.js';
import { corrupt, shardNotAvailable } from '#shared/errors/common.js';
import { repositoryNamed } from '#shared/repository/names.js';
import type { OpenRepository } from '#shared/repository/repository.js';
import { commonSettings } from '#shared/repository/settings.js';
import { throttleOf } from '../snapshots/throttles.js';
import { diskFull } from '../store/segment-store.js';
import type { ShardOrigin, ShardStart } from './origin.js';

/** Copies a shard out of a repository. Each blob is checked against the hash in its name. */
export const fromSnapshot: ShardOrigin = async (start) => {
  const { shard, index, recovery } = start;
  const origin = index.origin?.snapshot;
  assert(origin !== undefined, 'the index was not restored');
  recovery.snapshotSource = { repository: origin.repository, snapshot: origin.snapshot, index: origin.index };
  const repository = await shard.repositories.open(repositoryNamed(shard.view.state, origin.repository));
  const commitBytes = await repository.readBlob(origin.commits[shard.id.shard]);
  const commit = await repository.decodeCommit(commitBytes, origin.commits[shard.id.shard]);

  recovery.stage = 'INDEX';
  recovery.filesTotal = recovery.filesRecovered = 1;
  recovery.bytesTotal = recovery.bytesRecovered = commitBytes.length;
  for (const { segment, blobs } of commit.segments) {
    recovery.filesTotal += blobs.length;
    recovery.bytesTotal += segment?.sizeBytes ?? 0;
  }

  const segments: CommittedSegment[] = [];
  for (const stored of commit.segments) segments.push(await copySegment(start, repository, stored));
  return { seqNo: commit.seqNo, terms: commit.terms, segments };
};

async function copySegment(
  { shard, recovery, newFile, isAbandoned }: ShardStart,
  repository: OpenRepository,
  { segment = CommittedSegment.create(), blobs }: StoredSegment,
): Promise<CommittedSegment> {
  const own = throttleOf(repository, commonSettings.restoreBytesPerSecond, shard.runtime.clock);
  const file = newFile();
  let sizeBytes = 0;
  for (const blob of blobs) {
    const pages = await repository.readBlob(blob);
    for (const throttle of [own, shard.recoveryThrottle])
      recovery.targetThrottleMs += await throttle.pass(pages.length, () => !isAbandoned());
    if (isAbandoned()) throw shardNotAvailable('the restore of this copy was given up');
    if (!shard.space.claim(pages.length)) throw diskFull('a restored segment');
    await shard.store.append(file, new Uint8Array(pages));
    sizeBytes += pages.length;
    recovery.filesRecovered++;
    recovery.bytesRecovered += pages.length;
  }
  if (sizeBytes !== segment.sizeBytes) throw corrupt(`[${blobs.join(', ')}] do not add up to their segment`);
  return { ...segment, file };
}
