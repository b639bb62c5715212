import type { Repository } from '#proto/v1/snapshots.js';
import { asPleiadError } from '../errors/error.js';
import { Settings } from '../settings/setting.js';
import type { BlobStore } from './blob-store.js';
import { repositoryError } from './errors.js';
import { FsStore } from './fs-store.js';
import { OpenRepository } from './repository.js';
import { fsSettings, secretSettings } from './settings.js';

/** A node's way to the repositories that the cluster state defines. */
export class Repositories {
  private readonly opened = new WeakMap<Repository, Promise<OpenRepository>>();

  /** `allowedPaths` is `path.repo`. */
  constructor(private readonly allowedPaths: readonly string[]) {}

  open(definition: Repository): Promise<OpenRepository> {
    let repository = this.opened.get(definition);
    if (repository === undefined) this.opened.set(definition, (repository = this.connect(definition)));
    return repository;
  }

  private async connect({ name, type, settings: json }: Repository): Promise<OpenRepository> {
    const settings = Settings.decode(json);
    return new OpenRepository(name, settings, explaining(await this.storeOf(type, settings), name, settings));
  }

  private async storeOf(type: string, settings: Settings): Promise<BlobStore> {
    if (type === 'fs') return new FsStore(settings.get(fsSettings.location), this.allowedPaths);
    // The SDK is large, and most nodes never need it.
    const { S3Store } = await import('./s3-store.js');
    return new S3Store(settings);
  }
}

/** Makes the store's failures say which repository and file they concern, and nothing of its credentials. */
function explaining(store: BlobStore, repository: string, settings: Settings): BlobStore {
  const secrets = secretSettings.map((setting) => settings.get(setting)).filter((secret) => secret !== '');
  const failedTo = (verb: string, path: string) => (error: unknown) => {
    const why = secrets.reduce((text, secret) => text.replaceAll(secret, '***'), asPleiadError(error).message);
    throw repositoryError(repository, `cannot ${verb} [${path || '.'}]: ${why}`);
  };
  return {
    read: (path) => store.read(path).catch(failedTo('read', path)),
    sizeOf: (path) => store.sizeOf(path).catch(failedTo('look up', path)),
    write: (path, bytes) => store.write(path, bytes).catch(failedTo('write', path)),
    create: (path, bytes) => store.create(path, bytes).catch(failedTo('write', path)),
    list: (folder) => store.list(folder).catch(failedTo('list', folder)),
    remove: (path) => store.remove(path).catch(failedTo('remove', path)),
  };
}
