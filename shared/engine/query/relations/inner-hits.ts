import { illegalArgument } from '#shared/errors/common.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { readHitOptions } from '../../relations/hit-options.js';
import type { Leaf } from '../../segment/leaf.js';
import type { Scope } from '../parser.js';
import type { Query } from '../query.js';

/** The documents that may be a hit's inner hits, by leaf and ascending. All are numbered within their leaves. */
export type Relatives = (leaf: Leaf, doc: number) => [Leaf, number[]][];

/** What a query leaves for the fetch phase, which searches each hit's relatives. */
export interface InnerHits {
  /** Of a search. */
  readonly body: JsonObject;
  readonly relatives: Relatives;
}

/** What `nested`, `has_child` and `has_parent` have in common. */
export class InnerQuery {
  readonly query: Query;
  readonly ignoresUnmapped: boolean;
  private readonly wanted: { name: string | undefined; body: JsonObject } | undefined;

  constructor(
    options: ObjectReader,
    private readonly scope: Scope,
    boost = scope.boost,
  ) {
    const { context } = scope;
    context.checkExpensive('[joining] queries');
    const json = options.object('query') ?? options.missing('query');
    this.ignoresUnmapped = options.boolean('ignore_unmapped') ?? false;
    const innerHits = options.object('inner_hits');
    this.wanted = innerHits && readInnerHits(innerHits, json);
    // Inner hits further in belong to this query's own, and are found again when those are fetched.
    const outer = context.innerHits;
    context.innerHits = undefined;
    this.query = scope.parse(json, boost);
    context.innerHits = outer;
  }

  /** Records the inner hits, if the request asked for them. */
  offerHits(defaultName: string, relatives: Relatives): void {
    if (this.wanted === undefined) return;
    const { name = defaultName, body } = this.wanted;
    const all = (this.scope.context.innerHits ??= new Map());
    if (all.has(name)) throw illegalArgument(`[inner_hits] already contains an entry for key [${name}]`);
    all.set(name, { body, relatives });
  }
}

function readInnerHits(json: JsonObject, query: Json): { name: string | undefined; body: JsonObject } {
  const reader = new ObjectReader('inner_hits', json);
  const name = reader.string('name');
  // The query's own option decides, as in Elasticsearch.
  reader.boolean('ignore_unmapped');
  const body = { ...readHitOptions(reader), query };
  reader.finish();
  return { name, body };
}
