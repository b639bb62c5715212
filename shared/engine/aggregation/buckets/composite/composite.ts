import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject, JsonScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Numeric } from '../../../numeric.js';
import type { Aggregation, Definition, ReduceContext, Reducer } from '../../aggregation.js';
import { readAtLeast, readNested } from '../../options.js';
import type { ResultValue } from '../../result.js';
import { leadingSchema, type ValueSchema } from '../../values/value-schema.js';
import type { SentTerm } from '../terms/shard-terms.js';
import { termStyle } from '../terms/term-style.js';
import {
  CompositeCollector,
  type CompositePartial,
  type CompositeRequest,
  type CompositeSchema,
} from './composite-collector.js';
import { type KeySource, readSource } from './sources.js';

/** Under these there is still one list of buckets to page through. */
const PARENTS = ['filter', 'nested', 'reverse_nested'];

type Part = SentTerm | null;

interface PartStyle {
  compare(a: Part, b: Part): number;
  show(part: Part): ResultValue;
}

export function parseComposite({
  options,
  children,
  ancestors,
}: Definition): Aggregation<CompositePartial, CompositeSchema> {
  const parent = ancestors.find((type) => !PARENTS.includes(type));
  if (parent !== undefined) {
    throw illegalArgument(`[composite] aggregation cannot be used with a parent aggregation of type: [${parent}]`);
  }
  const sources = readSources(options);
  const after = options.object('after');
  const request = {
    sources,
    children,
    size: readAtLeast(options, 'size', 1) ?? 10,
    after: after && readAfter(after, sources),
  };
  return {
    children,
    collector: (context) => new CompositeCollector(request, context),
    reducer: (schemas, context) => reducer(request, schemas, context),
  };
}

function readSources(options: ObjectReader): KeySource[] {
  if (options.value('sources') === undefined) throw illegalArgument('Required [sources]');
  const sources = options.list('sources').map(readSource);
  if (sources.length === 0) throw options.error('Composite [sources] cannot be null or empty');
  const seen = new Set<string>();
  const repeated = sources.map(({ name }) => name).filter((name) => seen.has(name) || !seen.add(name));
  if (repeated.length === 0) return sources;
  throw options.error(`Composite source names must be unique, found duplicates: [${repeated.join(', ')}]`);
}

function readAfter(after: JsonObject, sources: readonly KeySource[]): (JsonScalar | undefined)[] {
  const count = Object.keys(after).length;
  if (count !== sources.length)
    throw illegalArgument(`[after] has ${count} value(s) but [sources] has ${sources.length}`);
  return readNested('after', after, (parts) =>
    sources.map(({ name, missingSign }) => {
      const part = parts.scalar(name);
      if (part !== undefined || (missingSign !== undefined && Object.hasOwn(after, name))) return part;
      throw illegalArgument(`Missing value for [after.${name}]`);
    }),
  );
}

function reducer(
  { sources, size, children }: CompositeRequest,
  schemas: readonly CompositeSchema[],
  context: ReduceContext,
): Reducer<CompositePartial> {
  // A page that could not be sent is refused, however few keys there turn out to be.
  context.countBuckets(size);
  context.countBuckets(-size);
  const styles = sources.map((source, i) =>
    partStyle(
      source,
      schemas.map(([own]) => own[i]),
    ),
  );
  const childSchemas = schemas.map(([, below]) => below);
  const childReducer = children.reducer(childSchemas, context);
  const compare = (a: readonly Part[], b: readonly Part[]): number =>
    styles.reduce((order, style, i) => order || style.compare(a[i], b[i]), 0);
  return {
    reduce(partials) {
      const runs: CompositePartial[] = [];
      for (const sent of partials.flat().sort(([a], [b]) => compare(a, b))) {
        const run = runs.at(-1);
        if (run !== undefined && compare(run[0][0], sent[0]) === 0) run.push(sent);
        else runs.push([sent]);
      }
      runs.splice(size);
      context.countBuckets(runs.length);
      const buckets = runs.map((run) => ({
        key: new Map(run[0][0].map((part, i) => [sources[i].name, styles[i].show(part)])),
        doc_count: run.reduce((sum, [, docCount]) => sum + docCount, 0),
        aggregations: childReducer.reduce(run.map(([, , below]) => below)),
      }));
      return { after_key: buckets.at(-1)?.key, buckets };
    },
  };
}

function partStyle(
  { name, values, sign, missingSign = 0, spell }: KeySource,
  schemas: readonly ValueSchema[],
): PartStyle {
  const style = termStyle(schemas, values, name);
  const isBoolean = leadingSchema(schemas).kind === 'boolean';
  return {
    compare(a, b) {
      if (a === null || b === null) return missingSign * (Number(a === null) - Number(b === null));
      return sign * style.compare(style.termOf(a[0]), style.termOf(b[0]));
    },
    show(part) {
      if (part === null) return null;
      const term = style.termOf(part[0]);
      if (spell !== undefined) return spell(term as Numeric);
      if (isBoolean) return term === 1;
      const { key, key_as_string: formatted } = style.show(term, part[1]);
      return (values.format === undefined ? key : formatted) ?? key!;
    },
  };
}
