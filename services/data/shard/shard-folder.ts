import { dirname, join } from 'node:path';
import { Commit, CopyLabel } from '#proto/internal/storage.js';
import { asPleiadError, hasType } from '#shared/errors/error.js';
import { type FileFormat, readSealed, writeSealed } from '#shared/runtime/sealed-file.js';
import { Serial } from '#shared/runtime/serial.js';
import type { DataContext } from '../context.js';
import { Translog } from '../log/translog.js';

const COMMIT: FileFormat = { magic: 'PLCM', version: 1 };
const LABEL: FileFormat = { magic: 'PLCP', version: 1 };

/** What a node keeps of one shard, open or not: a commit, the translog since, and a label that says which copy it is. */
export class ShardFolder {
  label = CopyLabel.create();
  /** Whether the folder's segment files are known, which they are unless its commit is unreadable. */
  isUnderstood = true;
  sizeBytes = 0;
  /** The copies that use the folder, one after another, take turns here to open and close. */
  readonly turns = new Serial();
  /** The files of the commit, and of any other that a failed write may have left in its place. */
  private heldFiles: number[] = [];

  constructor(
    private readonly context: Pick<DataContext, 'disk' | 'holds' | 'store'>,
    readonly path: string,
    readonly indexUuid: string,
    readonly shard: number,
  ) {}

  /** At the node's start. Damage is noted, and a format that is too new thrown. */
  async load(): Promise<void> {
    const { disk } = this.context;
    // The last run may have died before a name was durable.
    await disk.syncDirectory(this.path);
    await Translog.checkFormat(disk, this.path);
    try {
      const label = await readSealed(disk, join(this.path, 'label'), LABEL);
      if (label !== undefined) this.label = CopyLabel.decode(label);
      const commit = await this.readCommit();
      if (commit !== undefined) this.holdFilesOf(commit);
    } catch (error) {
      if (!hasType(error, 'corrupt_index_exception')) throw error;
      this.label.damage = error.message;
      this.isUnderstood = false;
    }
  }

  async readCommit(): Promise<Commit | undefined> {
    const bytes = await readSealed(this.context.disk, join(this.path, 'commit'), COMMIT);
    return bytes && Commit.decode(bytes);
  }

  /** The segments become durable first, and the last commit's go only when this one is. */
  async writeCommit(commit: Commit): Promise<void> {
    const { disk, store, holds } = this.context;
    const files = this.holdFilesOf(commit);
    await store.persist(files);
    await writeSealed(disk, join(this.path, 'commit'), COMMIT, Commit.encode(commit).finish());
    holds.release(this.heldFiles.splice(0, this.heldFiles.length - files.length));
  }

  async writeLabel(label: CopyLabel): Promise<void> {
    await writeSealed(this.context.disk, join(this.path, 'label'), LABEL, CopyLabel.encode(label).finish());
    this.label = label;
  }

  /** Keeps the copy from being opened again, even if the disk takes no note of it. */
  async markDamaged(error: unknown): Promise<void> {
    this.label = { ...this.label, damage: asPleiadError(error).message };
    await this.writeLabel(this.label).catch(() => {});
  }

  /** Replaces all that the folder holds by a commit, an empty translog and no label. */
  async reset(commit: Commit): Promise<void> {
    const { disk } = this.context;
    await this.remove();
    await disk.makeDirectory(this.path);
    await disk.syncDirectory(dirname(this.path));
    await Translog.create(disk, this.path, commit.seqNo + 1);
    await this.writeCommit(commit);
  }

  /** The label goes first, so that what a crash leaves is taken for no copy at all. */
  async remove(): Promise<void> {
    const { disk, holds } = this.context;
    this.label = CopyLabel.create();
    for (const name of ['label', 'commit']) {
      if (!(await disk.list(this.path)).includes(name)) continue;
      await disk.remove(join(this.path, name));
      await disk.syncDirectory(this.path);
    }
    await disk.remove(this.path);
    holds.release(this.heldFiles.splice(0));
    this.sizeBytes = 0;
  }

  private holdFilesOf({ segments }: Commit): number[] {
    const files = segments.map(({ file }) => file);
    this.context.holds.hold(files);
    this.heldFiles.push(...files);
    this.sizeBytes = segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
    return files;
  }
}
