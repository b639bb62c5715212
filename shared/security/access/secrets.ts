import { createHash, randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { HashScheme, type SecretHash } from '#proto/internal/accounts.js';
import { rejected } from '../../errors/common.js';
import { Serial } from '../../runtime/serial.js';

const SALT_BYTES = 16;
const DIGEST_BYTES = 32;
const WAITING_MAX = 64;

const derive = promisify<string, Buffer, number, Buffer>(scrypt);
/** scrypt runs on the threads that RocksDB and the translog need, so wrong passwords get only one of them. */
const derivations = new Serial();
let waiting = 0;

export async function hashPassword(password: string): Promise<SecretHash> {
  const salt = randomBytes(SALT_BYTES);
  return { scheme: HashScheme.SCRYPT, salt, digest: await digestOf(HashScheme.SCRYPT, salt, password) };
}

export async function isSecretOf({ scheme, salt, digest }: SecretHash, secret: string): Promise<boolean> {
  const found = await digestOf(scheme, salt, secret);
  return found.length === digest.length && timingSafeEqual(found, digest);
}

export function newSecret(): string {
  return randomBytes(DIGEST_BYTES).toString('base64url');
}

/** For a secret that is random, or whose hash is never stored. */
export function quickHash(secret: string, salt: Buffer = randomBytes(SALT_BYTES)): SecretHash {
  return { scheme: HashScheme.SHA256, salt, digest: createHash('sha256').update(salt).update(secret).digest() };
}

async function digestOf(scheme: HashScheme, salt: Buffer, secret: string): Promise<Buffer> {
  if (scheme === HashScheme.SHA256) return quickHash(secret, salt).digest;
  if (waiting >= WAITING_MAX) throw rejected(`[${WAITING_MAX}] passwords are waiting to be checked`);
  waiting++;
  return derivations.run(() => derive(secret.normalize('NFKC'), salt, DIGEST_BYTES)).finally(() => waiting--);
}
