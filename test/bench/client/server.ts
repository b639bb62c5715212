import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '#shared/json/json.js';
import { BenchFailure } from '../failure.js';
import { rest } from './rest.js';

const SEGMENTS_MAX = 5;
/** For ten seconds after a merge, the peer may still report the size from before it. */
const STORE_SIZE_CACHED_MS = 11_000;

interface Statistics {
  readonly segments: { readonly count: number };
  readonly store: { readonly size_in_bytes: number };
}

/** A server under test. Indices go by short names here, and by a prefix of their own there. */
export class Server {
  private readonly prefix = `pleiad-bench-${randomUUID().slice(0, 8)}-`;
  private readonly indices = new Set<string>();
  private readonly pipelines = new Set<string>();

  private constructor(
    readonly name: string,
    readonly url: URL,
    readonly isOpenSearch: boolean,
  ) {}

  static async connect(name: string, url: URL): Promise<Server> {
    const { version } = await rest<{ version?: { distribution?: string } }>(url, 'GET', '/');
    return new Server(name, url, version?.distribution === 'opensearch');
  }

  path(index: string, endpoint = ''): string {
    return `/${this.prefix}${index}${endpoint && `/${endpoint}`}`;
  }

  call<Reply>(method: string, index: string, endpoint: string, body?: JsonObject | string): Promise<Reply> {
    return rest(this.url, method, this.path(index, endpoint), body);
  }

  has(index: string): boolean {
    return this.indices.has(index);
  }

  async create(index: string, mappings: JsonObject, overrides: JsonObject = {}): Promise<void> {
    const settings = {
      'index.number_of_shards': 1,
      'index.number_of_replicas': 0,
      'index.translog.durability': 'request',
      // OpenSearch 3 dropped BM25's constant factor of k1 + 1, which Elasticsearch and Pleiad keep.
      'index.similarity.default.type': this.isOpenSearch ? 'LegacyBM25' : undefined,
      ...overrides,
    };
    await this.call('PUT', index, '', { settings, mappings });
    this.indices.add(index);
  }

  /** Returns the id that it has on the server. */
  async putPipeline(name: string, definition: JsonObject): Promise<string> {
    const id = this.prefix + name;
    await rest(this.url, 'PUT', `/_ingest/pipeline/${id}`, definition);
    this.pipelines.add(id);
    return id;
  }

  /** Merges and flushes, so that no background work is left to disturb a measurement. */
  async settle(index: string): Promise<void> {
    await this.call('POST', index, `_forcemerge?max_num_segments=${SEGMENTS_MAX}`);
    await this.call('POST', index, '_refresh');
    await this.call('POST', index, '_flush');
    const { count } = (await this.statistics(index)).segments;
    if (count > SEGMENTS_MAX) throw new BenchFailure(`${this.name} has ${count} segments after a force merge.`);
  }

  async awaitGreen(index: string): Promise<void> {
    await rest(this.url, 'GET', `/_cluster/health${this.path(index)}?wait_for_status=green&timeout=60s`);
  }

  async statistics(index: string): Promise<Statistics> {
    const reply = await this.call<{ _all: { primaries: Statistics } }>('GET', index, '_stats');
    return reply._all.primaries;
  }

  async storeBytes(index: string): Promise<number> {
    await sleep(STORE_SIZE_CACHED_MS);
    return (await this.statistics(index)).store.size_in_bytes;
  }

  async delete(index: string): Promise<void> {
    this.indices.delete(index);
    await this.call('DELETE', index, '');
  }

  async cleanUp(): Promise<void> {
    for (const index of this.indices) await this.delete(index);
    for (const id of this.pipelines) await rest(this.url, 'DELETE', `/_ingest/pipeline/${id}`);
  }
}
