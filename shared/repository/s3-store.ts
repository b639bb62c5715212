import { posix } from 'node:path';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import type { Settings } from '../settings/setting.js';
import type { BlobStore } from './blob-store.js';
import { s3Settings } from './settings.js';

const CONNECT_TIMEOUT_MS = 10_000;
const SILENCE_TIMEOUT_MS = 50_000;
const ATTEMPTS_MAX = 4;

// On Node 20 the SDK would print a notice about its own future into the log.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** A bucket, or the part of one under `base_path`. A blob is small enough to be put in one request. */
export class S3Store implements BlobStore {
  private readonly client: S3Client;
  private readonly bucket: string;
  /** Empty, or ends in a slash. */
  private readonly prefix: string;

  constructor(settings: Settings) {
    this.client = clientOf(settings);
    this.client.middlewareStack.add((next) => (request) => next(request).catch(clarify), { step: 'initialize' });
    this.bucket = settings.get(s3Settings.bucket);
    const folders = settings.get(s3Settings.basePath).split('/');
    this.prefix = folders.map((folder) => folder && `${folder}/`).join('');
  }

  async read(path: string): Promise<Buffer | undefined> {
    const reply = await this.client.send(new GetObjectCommand(this.at(path))).catch(unless(['NoSuchKey'], undefined));
    const bytes = await reply?.Body?.transformToByteArray();
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async sizeOf(path: string): Promise<number | undefined> {
    const reply = await this.client.send(new HeadObjectCommand(this.at(path))).catch(unless(['NotFound'], undefined));
    return reply?.ContentLength;
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    await this.client.send(new PutObjectCommand({ ...this.at(path), Body: bytes }));
  }

  create(path: string, bytes: Uint8Array): Promise<boolean> {
    const command = new PutObjectCommand({ ...this.at(path), Body: bytes, IfNoneMatch: '*' });
    return this.client
      .send(command)
      .then(() => true, unless(['PreconditionFailed', 'ConditionalRequestConflict'], false));
  }

  async list(folder: string): Promise<string[]> {
    const request = { Bucket: this.bucket, Prefix: this.prefix + (folder && `${folder}/`), Delimiter: '/' };
    const paths: string[] = [];
    for await (const { Contents = [] } of paginateListObjectsV2(
      { client: this.client, stopOnSameToken: true },
      request,
    )) {
      paths.push(...Contents.map(({ Key = '' }) => posix.join(folder, Key.slice(request.Prefix.length))));
    }
    return paths;
  }

  async remove(path: string): Promise<void> {
    await this.client.send(new DeleteObjectCommand(this.at(path)));
  }

  private at(path: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.prefix + path };
  }
}

/** Whatever decides where requests go, and as whom, is given here. Else the SDK would ask the machine that it runs on. */
function clientOf(settings: Settings): S3Client {
  const endpoint = settings.get(s3Settings.endpoint);
  return new S3Client({
    endpoint: endpoint.includes('://') ? endpoint : `${settings.get(s3Settings.protocol)}://${endpoint}`,
    region: settings.get(s3Settings.region),
    forcePathStyle: settings.get(s3Settings.pathStyleAccess),
    credentials: {
      accessKeyId: settings.get(s3Settings.accessKey),
      secretAccessKey: settings.get(s3Settings.secretKey),
      sessionToken: settings.get(s3Settings.sessionToken) || undefined,
    },
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    followRegionRedirects: false,
    disableS3ExpressSessionAuth: true,
    // The signature covers the body already, and not every server knows the newer checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    retryMode: 'standard',
    maxAttempts: ATTEMPTS_MAX,
    requestHandler: { connectionTimeout: CONNECT_TIMEOUT_MS, socketTimeout: SILENCE_TIMEOUT_MS },
  });
}

/** The SDK has no good words for a reply that is not S3's, such as a proxy's, or for a host of several addresses. */
function clarify(error: unknown): never {
  if (!(error instanceof Error)) throw error;
  const status = (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;
  if (error instanceof AggregateError) error.message = error.errors.join('; ');
  else if (error instanceof S3ServiceException) error.message = `HTTP ${status}: ${error.message}`;
  else if (status !== undefined) error.message = `HTTP ${status}: the reply is not that of an S3 server`;
  throw error;
}

function unless<Result>(codes: readonly string[], result: Result): (error: unknown) => Result {
  return (error) => {
    if (error instanceof S3ServiceException && codes.includes(error.name)) return result;
    throw error;
  };
}
