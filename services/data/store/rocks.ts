// The only file that knows which binding of RocksDB is used.
import { createRequire } from 'node:module';

interface Batch {
  flush(): Promise<void>;
  destroy(): void;
}

interface Binding {
  ready(): Promise<void>;
  close(): Promise<void>;
  flush(): Promise<void>;
  read(options: object): Batch & { get(key: Buffer): Promise<Buffer | null> };
  write(): Batch & { tryPut(key: Buffer, value: Uint8Array): void; tryDeleteRange(from: Buffer, to: Buffer): void };
  iterator(options: object): AsyncIterable<{ key: Buffer }>;
  compactRange(from: null, to: null, options: object): Promise<void>;
}

const FORCE_LAST_LEVEL = 2;
const KEYS_PER_READ = 1024;

/**
 * Pages live in blob files, which compactions leave alone, so a page is written to the log and to a blob and never
 * again. A blob file goes once all of its pages have: small ones keep little that is dead.
 */
const OPTIONS = {
  enableBlobFiles: true,
  minBlobSize: 1,
  blobFileSize: 2 << 20,
  enableBlobGarbageCollection: false,
  writeBufferSize: 16 << 20,
  maxBackgroundJobs: 2,
  maxFileOpeningThreads: 1,
  maxOpenFiles: 512,
};

export type KeyRange = readonly [from: Buffer, to: Buffer];

export class Rocks {
  private constructor(private readonly db: Binding) {}

  static async open(path: string): Promise<Rocks> {
    const RocksDB = createRequire(import.meta.url)('rocksdb-native') as new (path: string, options: object) => Binding;
    const db = new RocksDB(path, OPTIONS);
    await db.ready();
    return new Rocks(db);
  }

  /** RocksDB checks each value against its checksum. */
  async get(keys: readonly Buffer[]): Promise<PromiseSettledResult<Buffer | null>[]> {
    const batch = this.db.read({ fillCache: false });
    const values = Promise.allSettled(keys.map((key) => batch.get(key)));
    // Each key's own promise says what went wrong with it.
    await batch.flush().catch(() => {});
    batch.destroy();
    return values;
  }

  async write(puts: readonly (readonly [Buffer, Uint8Array])[], deletes: readonly KeyRange[]): Promise<void> {
    const batch = this.db.write();
    for (const [key, value] of puts) batch.tryPut(key, value);
    for (const [from, to] of deletes) batch.tryDeleteRange(from, to);
    try {
      await batch.flush();
    } catch (error) {
      throw (error as Error).cause ?? error;
    } finally {
      batch.destroy();
    }
  }

  /** RocksDB reads each value that it passes, wanted or not, and fails at one that is damaged. */
  async keysFrom(gte: Buffer): Promise<Buffer[]> {
    const keys: Buffer[] = [];
    for await (const { key } of this.db.iterator({ gte, values: false, capacity: KEYS_PER_READ })) keys.push(key);
    return keys;
  }

  /** The binding has no synced write. This makes all that was written durable. */
  flush(): Promise<void> {
    return this.db.flush();
  }

  /** Frees the blob files that only deleted keys point to. It rewrites keys, not values. */
  compact(): Promise<void> {
    return this.db.compactRange(null, null, { bottommostLevelCompaction: FORCE_LAST_LEVEL });
  }

  close(): Promise<void> {
    return this.db.close();
  }
}
