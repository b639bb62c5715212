import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Paths of PEM files. */
export interface Issued {
  readonly certificate: string;
  readonly key: string;
}

const NEW_CERTIFICATE = 'req -x509 -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' ');

/** A certificate authority that lasts for one test file. It needs the `openssl` command. */
export class Authority {
  private issuedCount = 0;

  static async create(): Promise<Authority> {
    const folder = await mkdtemp(join(tmpdir(), 'pleiad-certificates-'));
    return new Authority(folder, await make(join(folder, 'authority'), ['-subj', '/CN=authority', '-nodes']));
  }

  private constructor(
    private readonly folder: string,
    private readonly own: Issued,
  ) {}

  get certificate(): string {
    return this.own.certificate;
  }

  /** `names` is a subjectAltName. */
  issue(names = 'IP:127.0.0.1', passphrase?: string): Promise<Issued> {
    return make(join(this.folder, String(++this.issuedCount)), [
      ...['-subj', '/CN=node', '-CA', this.own.certificate, '-CAkey', this.own.key],
      ...['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=CA:FALSE'],
      ...(passphrase === undefined ? ['-nodes'] : ['-passout', `pass:${passphrase}`]),
    ]);
  }

  dispose(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }
}

async function make(stem: string, args: string[]): Promise<Issued> {
  const issued = { certificate: `${stem}.crt`, key: `${stem}.key` };
  await promisify(execFile)('openssl', [
    ...NEW_CERTIFICATE,
    '-out',
    issued.certificate,
    '-keyout',
    issued.key,
    ...args,
  ]);
  return issued;
}
