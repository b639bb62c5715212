/**
 * A small file that is replaced as a whole, atomically, and checked when read.
 *
 *   magic: 4 ASCII bytes | format version: u32 | payload | CRC-32 of all before: u32
 */
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { corrupt, formatTooNew } from '../errors/common.js';
import type { Disk } from './disk.js';

export interface FileFormat {
  readonly magic: string;
  readonly version: number;
}

const HEADER_BYTES = 8;
const CHECKSUM_BYTES = 4;

export function seal(format: FileFormat, payload: Uint8Array): Buffer {
  const end = HEADER_BYTES + payload.length;
  const bytes = Buffer.allocUnsafe(end + CHECKSUM_BYTES);
  bytes.write(format.magic, 'latin1');
  bytes.writeUInt32LE(format.version, 4);
  bytes.set(payload, HEADER_BYTES);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, end)), end);
  return bytes;
}

export function unseal(format: FileFormat, bytes: Buffer, name: string): Buffer {
  const end = bytes.length - CHECKSUM_BYTES;
  const intact = end >= HEADER_BYTES && bytes.readUInt32LE(end) === crc32(bytes.subarray(0, end));
  if (!intact || bytes.toString('latin1', 0, 4) !== format.magic) throw corrupt(`[${name}] fails its checksum`);
  const version = bytes.readUInt32LE(4);
  if (version > format.version) throw formatTooNew(`[${name}]`, version, format.version);
  return bytes.subarray(HEADER_BYTES, end);
}

export function writeSealed(disk: Disk, path: string, format: FileFormat, payload: Uint8Array): Promise<void> {
  return replaceFile(disk, path, seal(format, payload));
}

/** Durable when it returns. A crash before then leaves the old content or the new. */
export async function replaceFile(disk: Disk, path: string, content: Uint8Array): Promise<void> {
  const draft = `${path}.draft`;
  const file = await disk.open(draft);
  try {
    await file.truncate(0);
    await file.write(0, content);
    await file.sync();
  } finally {
    await file.close();
  }
  await disk.rename(draft, path);
  await disk.syncDirectory(dirname(path));
}

/** Undefined if there is no such file. */
export async function readSealed(disk: Disk, path: string, format: FileFormat): Promise<Buffer | undefined> {
  const bytes = await disk.read(path);
  return bytes && unseal(format, bytes, path);
}
