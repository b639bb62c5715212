import { DataServiceDefinition, type StoredCopy } from '#proto/internal/data.js';
import type { ClusterState, IndexState, Node } from '#proto/internal/state.js';
import { isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { shardKey, type Stores } from '../allocation/facts.js';
import type { MasterContext } from '../context.js';
import { submitReroute, type Watcher } from './watcher.js';

const LIST_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 25;
const RETRY_MS_MAX = 5000;

/** A shard without a primary. Its stores cannot change until it has one, and that raises the term. */
interface Vacancy {
  readonly key: string;
  readonly indexUuid: string;
  readonly shard: number;
}

/** What one run of one data node has said. */
interface Listing {
  /** By vacancy. */
  readonly stores: Map<string, StoredCopy | 'none'>;
  request?: Promise<void>;
  retry?: Timer;
  failures: number;
}

/** Asks the data nodes which copies they hold of the shards that have lost their primary. */
export class StoreFinder implements Stores, Watcher {
  /** By ephemeral id. */
  private readonly listings = new Map<string, Listing>();
  private vacancies: Vacancy[] = [];

  constructor(private readonly context: MasterContext) {}

  find(index: IndexState, shard: number, node: Node): StoredCopy | 'none' | 'unknown' {
    return this.listings.get(node.ephemeralId)?.stores.get(vacancyKey(index, shard)) ?? 'unknown';
  }

  /** Resolves once the questions that are out have been answered, or have failed. */
  async settled(): Promise<void> {
    await Promise.all([...this.listings.values()].flatMap(({ request }) => request ?? []));
  }

  observe(state: ClusterState): void {
    this.vacancies = vacanciesIn(state);
    const nodes = this.vacancies.length > 0 ? nodesWithRole(state, 'data') : [];
    this.keepOnly(nodes);
    const keys = new Set(this.vacancies.map(({ key }) => key));
    for (const node of nodes) {
      const listing: Listing = this.listings.get(node.ephemeralId) ?? { stores: new Map(), failures: 0 };
      this.listings.set(node.ephemeralId, listing);
      for (const key of listing.stores.keys()) if (!keys.has(key)) listing.stores.delete(key);
      this.complete(listing, node);
    }
  }

  reset(): void {
    this.keepOnly([]);
  }

  private keepOnly(nodes: Node[]): void {
    const kept = new Set(nodes.map(({ ephemeralId }) => ephemeralId));
    for (const [id, listing] of this.listings) {
      if (kept.has(id)) continue;
      listing.retry?.cancel();
      this.listings.delete(id);
    }
  }

  /** Asks for what the listing lacks, one request at a time. */
  private complete(listing: Listing, node: Node): void {
    if (listing.request !== undefined || listing.retry !== undefined) return;
    const missing = this.vacancies.filter(({ key }) => !listing.stores.has(key));
    if (missing.length > 0) listing.request = this.fetch(listing, node, missing);
  }

  private async fetch(listing: Listing, node: Node, missing: Vacancy[]): Promise<void> {
    const copies = await this.list(node, missing);
    listing.request = undefined;
    if (this.listings.get(node.ephemeralId) !== listing) return;
    if (copies === undefined) return this.retryLater(listing, node);

    const found = new Map(copies.map((copy) => [shardKey(copy.indexUuid, copy.shard), copy]));
    for (const { key, indexUuid, shard } of missing)
      listing.stores.set(key, found.get(shardKey(indexUuid, shard)) ?? 'none');
    listing.failures = 0;
    this.complete(listing, node);
    void submitReroute(this.context, 'stores listed');
  }

  private async list(node: Node, vacancies: Vacancy[]): Promise<StoredCopy[] | undefined> {
    const { transport, runtime } = this.context;
    const indexUuids = [...new Set(vacancies.map(({ indexUuid }) => indexUuid))];
    try {
      const data = transport.connect(DataServiceDefinition, node.transportAddress);
      return (await data.listStores({ indexUuids }, { timeoutMs: LIST_TIMEOUT_MS })).copies;
    } catch (error) {
      runtime.log.debug({ err: error }, `node [${node.name}] did not list its stores`);
      return undefined;
    }
  }

  private retryLater(listing: Listing, node: Node): void {
    const waitMs = Math.min(FIRST_RETRY_MS * 2 ** listing.failures++, RETRY_MS_MAX);
    listing.retry = this.context.runtime.clock.after(waitMs, () => {
      listing.retry = undefined;
      this.complete(listing, node);
    });
  }
}

function vacanciesIn(state: ClusterState): Vacancy[] {
  const vacancies: Vacancy[] = [];
  for (const index of state.indices.values()) {
    index.shards.forEach((group, shard) => {
      if (isAssigned(primaryOf(group)) || group.inSync.length === 0) return;
      vacancies.push({ key: vacancyKey(index, shard), indexUuid: index.uuid, shard });
    });
  }
  return vacancies;
}

function vacancyKey(index: IndexState, shard: number): string {
  return `${shardKey(index.uuid, shard)}@${index.shards[shard].primaryTerm}`;
}
