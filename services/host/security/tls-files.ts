import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { asPleiadError } from '#shared/errors/error.js';
import type { Setting, Settings } from '#shared/settings/setting.js';
import type { CertificateSettings } from '../settings/tls-settings.js';
import { cannotStart } from '../start-failure.js';

/** A certificate and its key, known to belong together. Undefined if neither is set. */
export async function readCertificate(
  settings: Settings,
  { certificate, key, keyPassphrase }: CertificateSettings,
): Promise<SecureContextOptions | undefined> {
  const given = [certificate, key, keyPassphrase].find((setting) => settings.get(setting) !== '');
  if (given === undefined) return undefined;
  const missing = [certificate, key].find((setting) => settings.get(setting) === '');
  if (missing !== undefined) throw cannotStart(`[${given.key}] needs [${missing.key}]`);
  const own = {
    cert: await readPemCertificates(settings.get(certificate), certificate),
    key: await readPem(settings.get(key), key),
    passphrase: settings.get(keyPassphrase),
  };
  try {
    createSecureContext(own);
  } catch (error) {
    const problem = `[${key.key}] is not the PEM key of [${certificate.key}], or [${keyPassphrase.key}] is wrong`;
    throw cannotStart(`${problem}: ${asPleiadError(error).message}`);
  }
  return own;
}

/** Undefined if none is set: Node's usual authorities are then trusted. */
export async function readAuthorities(settings: Settings, setting: Setting<string[]>): Promise<Buffer[] | undefined> {
  const paths = settings.get(setting);
  return paths.length === 0 ? undefined : Promise.all(paths.map((path) => readPemCertificates(path, setting)));
}

/** TLS itself would pass over an authority that it cannot read, and then trust nobody. */
async function readPemCertificates(path: string, setting: Setting<unknown>): Promise<Buffer> {
  const pem = await readPem(path, setting);
  try {
    new X509Certificate(pem);
  } catch {
    throw cannotStart(`[${setting.key}] names a file that holds no certificate`);
  }
  return pem;
}

/** The path is not quoted in the errors, since a key may have been given in its place. */
async function readPem(path: string, setting: Setting<unknown>): Promise<Buffer> {
  const pem = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw cannotStart(`cannot read the file that [${setting.key}] names: ${error.code}`);
  });
  if (!pem.includes('-----BEGIN ')) throw cannotStart(`[${setting.key}] names a file that is not PEM`);
  return pem;
}
