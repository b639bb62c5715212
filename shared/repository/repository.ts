/**
 * The files of a snapshot repository. None is ever changed: see docs/storage-format.md.
 *
 *   root-GENERATION          RepositoryRoot. The highest generation counts.
 *   snapshots/UUID           SnapshotManifest
 *   blobs/SHA256.UUID        A piece of a segment, or a StoredCommit. UUID is the snapshot that first needed it.
 *
 * A blob that has dropped out of the root is never needed again, since the same bytes would come back under another
 * name. So a deletion does no harm however late it is carried out.
 */
import { subtle } from 'node:crypto';
import { promisify } from 'node:util';
import { deflateRaw, inflateRaw } from 'node:zlib';
import { RepositoryRoot, SnapshotManifest, StoredCommit } from '#proto/internal/repository.js';
import { corrupt } from '../errors/common.js';
import type { MessageCodec } from '../rpc/service.js';
import { seal, unseal } from '../runtime/sealed-file.js';
import type { Settings } from '../settings/setting.js';
import type { BlobStore } from './blob-store.js';
import { repositoryError } from './errors.js';
import { commonSettings } from './settings.js';

export const FORMAT_VERSION = 1;

interface Kind<Message> {
  readonly magic: string;
  readonly codec: MessageCodec<Message>;
}

const ROOT: Kind<RepositoryRoot> = { magic: 'PLRR', codec: RepositoryRoot };
const MANIFEST: Kind<SnapshotManifest> = { magic: 'PLRM', codec: SnapshotManifest };
const COMMIT: Kind<StoredCommit> = { magic: 'PLRC', codec: StoredCommit };

const ROOT_PATH = /^root-(\d+)$/;
const SNAPSHOT_FILE_PATH = /^(blobs\/[\da-f]{64}\.|snapshots\/)[\w-]{22}(\.[\w-]+\.draft)?$/;
const ELASTICSEARCH_MARK = 'index.latest';
const ROOT_READS_MAX = 5;

export const manifestPath = (uuid: string): string => `snapshots/${uuid}`;
export const blobPath = (blob: string): string => `blobs/${blob}`;
export const blobName = (hash: string, snapshotUuid: string): string => `${hash}.${snapshotUuid}`;
export const hashInName = (blob: string): string => blob.split('.')[0];

export async function hashOf(bytes: Uint8Array): Promise<string> {
  return Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
}

export class OpenRepository {
  constructor(
    readonly name: string,
    readonly settings: Settings,
    readonly store: BlobStore,
  ) {}

  get isReadOnly(): boolean {
    return this.settings.get(commonSettings.readOnly);
  }

  async readRoot(): Promise<RepositoryRoot> {
    // A root may give way to the next between the listing and the read.
    for (let reads = 0; reads < ROOT_READS_MAX; reads++) {
      const generation = Math.max(0, ...(await this.generations()));
      if (generation === 0) return RepositoryRoot.create();
      const bytes = await this.store.read(`root-${generation}`);
      if (bytes !== undefined) return this.decode(ROOT, bytes, `root-${generation}`);
    }
    throw repositoryError(this.name, 'lists a root file that cannot be found');
  }

  /** Resolves to false if another writer has taken that generation. */
  async writeRoot(root: RepositoryRoot): Promise<boolean> {
    if (!(await this.store.create(`root-${root.generation}`, await this.encode(ROOT, root)))) return false;
    const generations = await this.generations();
    for (const older of generations.filter((each) => each < root.generation)) await this.store.remove(`root-${older}`);
    return generations.every((each) => each <= root.generation);
  }

  async readManifest(uuid: string): Promise<SnapshotManifest> {
    return this.decode(MANIFEST, await this.require(manifestPath(uuid)), manifestPath(uuid));
  }

  async writeManifest(uuid: string, manifest: SnapshotManifest): Promise<void> {
    await this.store.write(manifestPath(uuid), await this.encode(MANIFEST, manifest));
  }

  async readBlob(blob: string): Promise<Buffer> {
    const bytes = await this.require(blobPath(blob));
    if ((await hashOf(bytes)) === hashInName(blob)) return bytes;
    throw corrupt(`[${blobPath(blob)}] fails its checksum`);
  }

  decodeCommit(bytes: Buffer, blob: string): Promise<StoredCommit> {
    return this.decode(COMMIT, bytes, blobPath(blob));
  }

  encodeCommit(commit: StoredCommit): Promise<Buffer> {
    return this.encode(COMMIT, commit);
  }

  /** The paths of the manifests and blobs, finished or not. Whatever else lies there is not ours to remove. */
  async snapshotFiles(): Promise<string[]> {
    const listings = await Promise.all(['snapshots', 'blobs'].map((folder) => this.store.list(folder)));
    return listings.flat().filter((path) => SNAPSHOT_FILE_PATH.test(path));
  }

  private async generations(): Promise<number[]> {
    const paths = await this.store.list('');
    if (paths.includes(ELASTICSEARCH_MARK)) {
      throw repositoryError(this.name, 'holds the snapshots of Elasticsearch or OpenSearch, which Pleiad cannot read');
    }
    return paths.flatMap((path) => ROOT_PATH.exec(path)?.[1] ?? []).map(Number);
  }

  /** The path comes from another of the repository's files, which anyone may have written. */
  private async require(path: string): Promise<Buffer> {
    if (!SNAPSHOT_FILE_PATH.test(path)) throw corrupt(`[${path}] is not the name of a repository's file`);
    const bytes = await this.store.read(path);
    if (bytes === undefined) throw corrupt(`[${path}] is missing`);
    return bytes;
  }

  private async encode<Message>({ magic, codec }: Kind<Message>, message: Message): Promise<Buffer> {
    const options = this.settings.get(commonSettings.compress) ? {} : { level: 0 };
    const payload = await promisify(deflateRaw)(codec.encode(message).finish(), options);
    return seal({ magic, version: FORMAT_VERSION }, payload);
  }

  private async decode<Message>({ magic, codec }: Kind<Message>, bytes: Buffer, path: string): Promise<Message> {
    return codec.decode(await promisify(inflateRaw)(unseal({ magic, version: FORMAT_VERSION }, bytes, path)));
  }
}
