// What reindex, update by query and delete by query have in common: pages of documents become writes.
import type { WriteItem } from '#proto/v1/documents.js';
import type { ByQueryOptions } from '#proto/v1/reindex.js';
import type { Hit, SearchRequest } from '#proto/v1/search.js';
import type { JsonObject } from '#shared/json/json.js';
import type { Call } from '#shared/rpc/service.js';

export type Found = Pick<Hit, 'index' | 'id' | 'routing' | 'source' | 'version' | 'seqNo' | 'primaryTerm'>;

export interface Page {
  readonly scrollId: string | undefined;
  /** Of all pages. */
  readonly total: number;
  readonly timedOut: boolean;
  readonly documents: readonly Found[];
}

/** A cluster to scroll through. A page is whole, or else an error. */
export interface Source {
  first(search: SearchRequest, call: Call): Promise<Page>;
  next(scrollId: string, keepAliveMs: number, call: Call): Promise<Page>;
  close(scrollId: string, call: Call): Promise<unknown>;
}

/** A request that has been checked. */
export interface Job {
  readonly action: string;
  readonly description: string;
  readonly options: ByQueryOptions;
  readonly source: Source;
  /** The search's body, which asks for all that `toWrites` needs. */
  readonly body: JsonObject;
  readonly slices: number;
  /** A document that is to be left alone has no write. */
  toWrites(documents: readonly Found[], call: Call): Promise<WriteItem[]>;
}
