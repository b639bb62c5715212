// Sibling aggregations, handled as one. Their schemas and partials are lists in the order of the request.
import type { JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import type { Leaf } from '../segment/leaf.js';
import type { Aggregation, BlockCollector, CollectContext, Collector, ReduceContext, Reducer } from './aggregation.js';
import { bucketsOf, withBuckets } from './pipelines/bucket-list.js';
import type { Pipeline } from './pipelines/pipeline.js';
import { type Heading, NamedResults, type Result } from './result.js';

/** What a pipeline's work on one bucket counts as. */
const BUCKET_STEPS = 20;
const NO_RESULTS = new NamedResults([], []);

interface Named {
  readonly name: string;
  readonly type: string;
  readonly meta: JsonObject | undefined;
}

export interface NamedAggregation extends Named {
  readonly aggregation: Aggregation;
}

export interface NamedPipeline extends Named {
  readonly pipeline: Pipeline;
}

export type GroupSchema = readonly unknown[];
export type GroupPartial = readonly unknown[];

export class AggregationGroup {
  constructor(
    readonly members: readonly NamedAggregation[],
    /** In the order that they run. */
    readonly pipelines: readonly NamedPipeline[] = [],
  ) {}

  collector(context: CollectContext): GroupCollector {
    const collectors = this.members.map(({ type, name, aggregation }) => {
      const make = (): Collector => aggregation.collector(context);
      return context.shard.profiler?.aggregation(type, name, make) ?? make();
    });
    return new GroupCollector(collectors);
  }

  reducer(schemas: readonly GroupSchema[], context: ReduceContext): GroupReducer {
    const reducers = this.members.map(({ aggregation }, i) => aggregation.reducer(ofMember(schemas, i), context));
    const headings = this.members.map((member, i) => headingOf(member, reducers[i].resultType ?? member.type, context));
    const piped = reducers.map((reducer, i) => withPipelines(reducer, this.members[i].aggregation, context));
    const siblings = this.pipelines.flatMap(({ pipeline, ...named }) => {
      if (pipeline.parent !== undefined) return [];
      const heading = headingOf(named, pipeline.resultType, context);
      return (results: NamedResults) => results.with(heading, pipeline.compute(results));
    });
    return new GroupReducer(headings, piped, siblings);
  }
}

function headingOf({ name, meta }: Named, resultType: string | undefined, { typedKeys }: ReduceContext): Heading {
  const type = resultType ?? 'simple_value';
  return {
    plainName: name,
    type,
    name: JSON.stringify(typedKeys ? `${type}#${name}` : name),
    meta: meta && stringify(meta),
  };
}

/** Runs the pipelines within an aggregation over its buckets. */
function withPipelines(reducer: Reducer, { children }: Aggregation, context: ReduceContext): Reducer {
  return (children?.pipelines ?? []).reduce((earlier: Reducer, { pipeline, ...named }) => {
    if (pipeline.parent === undefined) return earlier;
    const heading = headingOf(named, pipeline.resultType, context);
    const attach = (bucket: Result, result: Result): Result => ({
      ...bucket,
      aggregations: (bucket.aggregations as NamedResults).with(heading, result),
    });
    return {
      reduce(partials) {
        const result = earlier.reduce(partials);
        const buckets = bucketsOf(result) ?? [];
        context.spend(buckets.length * BUCKET_STEPS);
        return withBuckets(result, pipeline.apply(buckets, attach, context));
      },
    };
  }, reducer);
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
    private readonly pipelines: readonly ((results: NamedResults) => NamedResults)[],
  ) {}

  reduce(partials: readonly GroupPartial[]): NamedResults {
    if (this.members.length + this.pipelines.length === 0) return NO_RESULTS;
    const results = this.members.map((member, i) => member.reduce(ofMember(partials, i)));
    return this.pipelines.reduce((earlier, add) => add(earlier), new NamedResults(this.headings, results));
  }
}

/** One member's part of what each shard sent. */
export function ofMember(ofShards: readonly (readonly unknown[])[], member: number): unknown[] {
  return ofShards.map((ofShard) => ofShard[member]);
}
