import type { Aggregation, CollectContext, Definition, ReduceContext } from '../../aggregation.js';
import type { AggregationGroup, GroupReducer } from '../../group.js';
import { readValueOptions } from '../../values/value-options.js';
import type { ValueSchema } from '../../values/value-schema.js';
import { valueSource } from '../../values/value-source.js';
import { type ShardTerms, shardTerms } from './shard-terms.js';
import { readTermSelection, termFilter } from './term-selection.js';
import { type TermStyle, termStyle } from './term-style.js';
import { TermsCollector } from './terms-collector.js';
import { TermsReducer } from './terms-reducer.js';
import { readTermsRequest, type TermsPartial, type TermsRequest, type TermsSchema } from './terms-request.js';

/** What the terms are. */
export interface TermKind<Schema = ValueSchema> {
  bind(context: CollectContext): ShardTerms<Schema>;
  style(schemas: readonly Schema[]): TermStyle;
}

export type TermsAggregation<Schema = ValueSchema> = Aggregation<TermsPartial, TermsSchema<Schema>>;

export function parseTerms(definition: Definition): TermsAggregation {
  return topTerms(readTermsRequest(definition), readFieldTerms(definition));
}

/** The values of a field or a script, less those that `include` and `exclude` rule out. */
export function readFieldTerms({ name, options }: Definition): TermKind {
  const values = readValueOptions(options);
  const selection = readTermSelection(options);
  return {
    bind(context) {
      const source = valueSource(values, 'text', context);
      return shardTerms(source, context, termFilter(selection, source, name));
    },
    style: (schemas) => termStyle(schemas, values, name),
  };
}

export function topTerms<Schema>(request: TermsRequest, kind: TermKind<Schema>): TermsAggregation<Schema> {
  return {
    children: request.children,
    collector: (context) => new TermsCollector(request, kind.bind(context), context),
    reducer(schemas, context) {
      const { style, children } = joinSchemas(schemas, kind, request.children, context);
      return new TermsReducer(request, style, children, context);
    },
  };
}

export function joinSchemas<Schema>(
  schemas: readonly TermsSchema<Schema>[],
  kind: Pick<TermKind<Schema>, 'style'>,
  children: AggregationGroup,
  context: ReduceContext,
): { style: TermStyle; children: GroupReducer } {
  const childSchemas = schemas.map((schema) => schema.children);
  return { style: kind.style(schemas.map(({ values }) => values)), children: children.reducer(childSchemas, context) };
}
