import type { RepositoryRoot } from '#proto/internal/repository.js';
import type { CleanupRepositoryResponse } from '#proto/v1/snapshots.js';
import { hasType } from '#shared/errors/error.js';
import { blobPath, manifestPath } from '#shared/repository/repository.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { JobRun } from './context.js';
import { updateRoot } from './root-update.js';

const CONCURRENT_FILES_MAX = 8;

/** Takes snapshots out of the root, and then removes every file that the others do not need. */
export async function purge(run: JobRun, uuids: readonly string[]): Promise<CleanupRepositoryResponse> {
  const { store } = run.repository;
  // Listed before this leader proves that it leads, so the list has no file of a snapshot that a later one starts.
  const files = await run.repository.snapshotFiles();
  const root = await updateRoot(run, (current) => without(run, current, uuids));
  const needed = new Set([...root.blobs.map(blobPath), ...root.snapshots.map(({ uuid }) => manifestPath(uuid))]);
  const unneeded = files.filter((path) => !needed.has(path));
  const sizes = await boundedMap(unneeded, CONCURRENT_FILES_MAX, async (path) => {
    const sizeBytes = await store.sizeOf(path);
    await store.remove(path);
    return sizeBytes ?? 0;
  });
  return { deletedBlobs: sizes.length, deletedBytes: sizes.reduce((sum, size) => sum + size, 0) };
}

async function without(
  { repository, runtime }: JobRun,
  root: RepositoryRoot,
  uuids: readonly string[],
): Promise<RepositoryRoot> {
  const snapshots = root.snapshots.filter(({ uuid }) => !uuids.includes(uuid));
  const blobs = new Set<string>();
  await boundedMap(snapshots, CONCURRENT_FILES_MAX, async ({ uuid, name }) => {
    try {
      const { shards } = await repository.readManifest(uuid);
      for (const blob of shards.flatMap((shard) => shard.blobs)) blobs.add(blob);
    } catch (error) {
      if (!hasType(error, 'corrupt_index_exception')) throw error;
      // There is no telling what it needs, and its manifest may yet be put back.
      runtime.log.warn(`nothing is freed in [${repository.name}] while it has snapshot [${name}]: ${error.message}`);
      for (const blob of root.blobs) blobs.add(blob);
    }
  });
  return { ...root, snapshots, blobs: [...blobs] };
}
