import { randomBytes } from 'node:crypto';
import type { HttpClient } from '../../harness/http-client.js';
import { awaitSettled } from './copies.js';

const DOCUMENT_BYTES = 16 << 10;

/** An index for documents that only take up room. */
export async function createPadded(http: HttpClient, index: string, settings: object = {}): Promise<void> {
  await http.ok('PUT', `/${index}`, { settings, mappings: { dynamic: false } });
  await awaitSettled(http, index);
}

/** A bulk of about that size, which does not compress. Its ids count up from `firstId`. */
export function padding(bytes: number, firstId = 0): object[] {
  const write = (_: unknown, i: number): object[] => [
    { index: { _id: String(firstId + i) } },
    { padding: randomBytes((DOCUMENT_BYTES * 3) / 4).toString('base64') },
  ];
  return Array.from({ length: Math.ceil(bytes / DOCUMENT_BYTES) }, write).flat();
}
