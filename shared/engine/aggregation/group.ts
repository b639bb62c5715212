// Sibling aggregations, handled as one. Their schemas and partials are lists in the order of the request.
import type { JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import type { Leaf } from '../segment/leaf.js';
import type { Aggregation, BlockCollector, CollectContext, Collector, ReduceContext, Reducer } from './aggregation.js';
import { type Heading, NamedResults } from './result.js';

export interface NamedAggregation {
  readonly name: string;
  readonly type: string;
  readonly meta: JsonObject | undefined;
  readonly aggregation: Aggregation;
}

export type GroupSchema = readonly unknown[];
export type GroupPartial = readonly unknown[];

export class AggregationGroup {
  constructor(readonly members: readonly NamedAggregation[]) {}

  collector(context: CollectContext): GroupCollector {
    return new GroupCollector(this.members.map(({ aggregation }) => aggregation.collector(context)));
  }

  reducer(schemas: readonly GroupSchema[], context: ReduceContext): GroupReducer {
    const reducers = this.members.map(({ aggregation }, i) => aggregation.reducer(ofMember(schemas, i), context));
    const headings = this.members.map(({ name, type, meta }, i) => ({
      name: JSON.stringify(context.typedKeys ? `${reducers[i].resultType ?? type}#${name}` : name),
      meta: meta && stringify(meta),
    }));
    return new GroupReducer(headings, reducers);
  }
}

export class GroupCollector implements Collector<GroupPartial, GroupSchema> {
  readonly schema: GroupSchema;

  constructor(readonly members: readonly Collector[]) {
    this.schema = members.map(({ schema }) => schema);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const collectors = this.members.map((member) => member.forLeaf(leaf));
    return (block) => {
      for (const collect of collectors) collect(block);
    };
  }

  partial(bucket: number): GroupPartial {
    return this.members.map((member) => member.partial(bucket));
  }
}

export class GroupReducer {
  constructor(
    private readonly headings: readonly Heading[],
    private readonly members: readonly Reducer[],
  ) {}

  reduce(partials: readonly GroupPartial[]): NamedResults {
    const results = this.members.map((member, i) => member.reduce(ofMember(partials, i)));
    return new NamedResults(this.headings, results);
  }
}

/** One member's part of what each shard sent. */
export function ofMember(ofShards: readonly (readonly unknown[])[], member: number): unknown[] {
  return ofShards.map((ofShard) => ofShard[member]);
}
