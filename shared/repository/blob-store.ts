/** Files that are written whole and read whole. A path is a name, or a folder and a name: `blobs/x`. */
export interface BlobStore {
  /** Undefined if there is no such file. */
  read(path: string): Promise<Buffer | undefined>;
  /** Undefined if there is no such file. */
  sizeOf(path: string): Promise<number | undefined>;
  /** Durable when it returns. No reader sees a part of it. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** As `write`, but leaves a file that exists alone, and then resolves to false. Of two rivals, one wins. */
  create(path: string, bytes: Uint8Array): Promise<boolean>;
  /** The paths of the files directly in a folder, or at the top if that is empty. */
  list(folder: string): Promise<string[]>;
  /** Does nothing if there is no such file. */
  remove(path: string): Promise<void>;
}
