import type { Repository } from '#proto/v1/snapshots.js';
import { PAGE_BYTES } from '../engine/segment/file/pages.js';
import { illegalArgument } from '../errors/common.js';
import { readSettings } from '../settings/flatten.js';
import { SettingsRegistry } from '../settings/registry.js';
import {
  booleanSetting,
  bytesSetting,
  choiceSetting,
  scalarSetting,
  type Setting,
  Settings,
  textSetting,
} from '../settings/setting.js';
import { parseBytes } from '../settings/units.js';
import { repositoryError } from './errors.js';

/** A blob is held in memory while it is hashed, written or checked. */
const CHUNK_BYTES_MAX = 16 << 20;

export const commonSettings = {
  readOnly: booleanSetting('readonly', false),
  compress: booleanSetting('compress', true),
  chunkBytes: scalarSetting('chunk_size', '-1', parseChunkBytes),
  snapshotBytesPerSecond: bytesSetting('max_snapshot_bytes_per_sec', '40mb'),
  restoreBytesPerSecond: bytesSetting('max_restore_bytes_per_sec', '0'),
};

export const fsSettings = { location: textSetting('location', '') };

export const s3Settings = {
  bucket: textSetting('bucket', ''),
  basePath: scalarSetting('base_path', '', checkBasePath),
  endpoint: scalarSetting('endpoint', '', checkEndpoint),
  protocol: choiceSetting('protocol', 'https', ['http', 'https']),
  region: textSetting('region', 'us-east-1'),
  pathStyleAccess: booleanSetting('path_style_access', true),
  accessKey: credentialSetting('access_key'),
  secretKey: credentialSetting('secret_key'),
  sessionToken: credentialSetting('session_token'),
};

export const secretSettings = [s3Settings.accessKey, s3Settings.secretKey, s3Settings.sessionToken];

interface RepositoryType {
  readonly own: Record<string, Setting<unknown>>;
  readonly required: readonly Setting<string>[];
}

const TYPES = new Map<string, RepositoryType>([
  ['fs', { own: fsSettings, required: [fsSettings.location] }],
  [
    's3',
    { own: s3Settings, required: [s3Settings.bucket, s3Settings.endpoint, s3Settings.accessKey, s3Settings.secretKey] },
  ],
]);

/** A user's definition as the cluster state holds it. Throws unless it is complete and valid. */
export function checkDefinition({ name, type, settings: json }: Repository): Repository {
  const known = TYPES.get(type);
  if (known === undefined) {
    throw repositoryError(
      name,
      `repository type [${type}] does not exist: use one of [${[...TYPES.keys()].join(', ')}]`,
    );
  }
  const registry = new SettingsRegistry({ dynamic: Object.values({ ...commonSettings, ...known.own }) });
  const settings = registry.apply(Settings.EMPTY, readSettings(json));
  const missing = known.required.find((setting) => settings.get(setting) === '');
  if (missing !== undefined) throw repositoryError(name, `missing ${missing.key}`, 400);
  return { name, type, settings: settings.encode() };
}

export function withoutSecrets(repository: Repository): Repository {
  const values = new Map(Settings.decode(repository.settings).values);
  for (const { key } of secretSettings) values.delete(key);
  return { ...repository, settings: new Settings(values).encode() };
}

/** Whole pages, as the segment store takes them. */
function parseChunkBytes(text: string): number {
  const bytes = parseBytes(text, 'chunk_size');
  if (bytes < 0) return CHUNK_BYTES_MAX;
  if (bytes < PAGE_BYTES) throw illegalArgument(`[chunk_size] must be at least [${PAGE_BYTES >> 10}kb]`);
  return Math.min(bytes - (bytes % PAGE_BYTES), CHUNK_BYTES_MAX);
}

/** Servers differ on whether dots are a name or a way out. */
function checkBasePath(text: string): string {
  if (!text.split('/').some((folder) => folder === '.' || folder === '..')) return text;
  throw illegalArgument(`[base_path] must have no [.] or [..] in it, but is [${text}]`);
}

/** The error does not quote it, since it may hold a password. */
function checkEndpoint(text: string): string {
  if (text === '' || /^(https?:\/\/)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?\/?$/i.test(text)) return text;
  throw illegalArgument('[endpoint] must be [host], [host:port] or such a URL, with no user, password or path');
}

/** One that was read from a file often ends in a line break, for which a server would only say that it is wrong. */
function credentialSetting(key: string): Setting<string> {
  return scalarSetting(key, '', (text) => {
    if (text !== text.trim()) throw illegalArgument(`[${key}] must not start or end with a space or a line break`);
    return text;
  });
}
