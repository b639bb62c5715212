import { dataSettings } from '#shared/settings/data-settings.js';
import { ingestSettings } from '#shared/settings/ingest-settings.js';
import { memorySettings } from '#shared/settings/memory-settings.js';
import { reindexSettings } from '#shared/settings/reindex-settings.js';
import { securitySettings } from '#shared/settings/security-settings.js';
import type { Setting } from '#shared/settings/setting.js';
import { browserSettings } from './browser-settings.js';
import { natsSettings } from './nats-settings.js';
import { nodeSettings } from './node-settings.js';
import { httpTlsSettings, natsTlsSettings, transportTlsSettings } from './tls-settings.js';

const groups: Record<string, Setting<unknown>>[] = [
  nodeSettings,
  securitySettings,
  browserSettings,
  httpTlsSettings,
  transportTlsSettings,
  natsSettings,
  natsTlsSettings,
  memorySettings,
  dataSettings,
  ingestSettings,
  reindexSettings,
];

/** Every setting that a node takes at start, by name. `node.attr.*` comes on top. */
export const knownSettings: ReadonlyMap<string, Setting<unknown>> = new Map(
  groups.flatMap((group) => Object.values(group)).map((setting) => [setting.key, setting]),
);
