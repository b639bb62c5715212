import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { eventually } from '../harness/eventually.js';
import { freePort } from '../harness/free-port.js';
import { ServerProcess } from '../harness/server-process.js';

export const BUCKET = 'backups';
export const ACCESS_KEY = 'test-access-key';
export const SECRET_KEY = 'test-secret-key';

export interface Seaweed {
  readonly endpoint: string;
  readonly client: S3Client;
  dispose(): Promise<void>;
}

/** A real S3 server with one bucket, all of whose ports are on loopback. `make test-s3` puts `weed` on the PATH. */
export async function startSeaweed(): Promise<Seaweed> {
  const folder = await mkdtemp(join(tmpdir(), 'pleiad-s3-'));
  const credentials = [{ accessKey: ACCESS_KEY, secretKey: SECRET_KEY }];
  const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  await writeFile(join(folder, 's3.json'), JSON.stringify({ identities }));
  const flags = await flagsFor(folder);
  const args = ['server', ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)];
  const server = new ServerProcess({ program: 'weed', args, readyText: 'Start Seaweed S3 API Server' });

  const endpoint = `http://127.0.0.1:${flags['s3.port']}`;
  const client = new S3Client({
    endpoint,
    region: 'us-east-1',
    forcePathStyle: true,
    defaultsMode: 'standard',
    credentials: { accessKeyId: ACCESS_KEY, secretAccessKey: SECRET_KEY },
  });
  const dispose = async (): Promise<void> => {
    await server.kill();
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await server.start();
    await eventually(() => client.send(new CreateBucketCommand({ Bucket: BUCKET })));
    await eventually(() => client.send(new PutObjectCommand({ Bucket: BUCKET, Key: 'ready', Body: 'yes' })));
    return { endpoint, client, dispose };
  } catch (error) {
    await dispose();
    throw error;
  }
}

async function flagsFor(folder: string): Promise<Record<string, string | number | boolean>> {
  const ports: Record<string, number> = { 's3.port.iceberg': 0 };
  for (const part of ['master', 'volume', 'filer', 's3']) {
    ports[`${part}.port`] = await freePort();
    ports[`${part}.port.grpc`] = await freePort();
  }
  return {
    ...ports,
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 64,
    'volume.max': 16,
    'filer.localSocket': join(folder, 'filer.sock'),
    s3: true,
    's3.config': join(folder, 's3.json'),
    's3.localSocket': join(folder, 's3.sock'),
  };
}
