import { illegalArgument, parsingError } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { AggregationParser } from './aggregation.js';
import { invalidOption } from './errors.js';
import { AggregationGroup, type NamedAggregation, type NamedPipeline } from './group.js';
import { checkParent, inRunningOrder } from './pipelines/plan.js';
import { pipelineParsers } from './pipelines/registry.js';
import { aggregationParsers } from './registry.js';

const DEPTH_MAX = 100;
/** Paths between aggregations are spelled with the others. */
const VALID_NAME = /^[^[\]>]+$/;

/** Reads the `aggs` of a search, and finds every fault that does not depend on a mapping. */
export function parseAggregations(spec: Json | undefined, ancestors: readonly string[] = []): AggregationGroup {
  if (ancestors.length > DEPTH_MAX) throw illegalArgument(`aggregations are nested deeper than [${DEPTH_MAX}] levels`);
  if (!isObject(spec)) throw parsingError('[aggs] must be an object');
  const all = Object.entries(spec).map(([name, body]) => parseNamed(name, body, ancestors));
  const members = all.filter((named) => 'aggregation' in named);
  const pipelines = all.filter((named) => 'pipeline' in named);
  const group = new AggregationGroup(members, inRunningOrder(pipelines, members));
  if (ancestors.length === 0) checkParent(group, undefined);
  return group;
}

function parseNamed(
  name: string,
  body: Json | undefined,
  ancestors: readonly string[],
): NamedAggregation | NamedPipeline {
  if (!VALID_NAME.test(name)) {
    throw parsingError(`Invalid aggregation name [${name}]: it may hold any character except '[', ']', and '>'`);
  }
  const reader = new ObjectReader(name, body);
  const meta = reader.object('meta');
  const childSpec = readChildren(reader);
  const type = readType(reader);
  const children = parseAggregations(childSpec, [...ancestors, type]);
  const options = new ObjectReader(type, reader.object(type), invalidOption);
  const pipeline = pipelineParsers.get(type)?.({ name, options });
  const own = pipeline ? { pipeline } : { aggregation: parserOf(type)({ name, options, children, ancestors }) };
  options.finish();
  if (own.aggregation?.children === undefined && children.members.length + children.pipelines.length > 0) {
    const reason = `Aggregator [${name}] of type [${type}] cannot accept sub-aggregations`;
    throw new PleiadError(400, 'aggregation_initialization_exception', reason);
  }
  checkParent(children, own.aggregation);
  return own.pipeline
    ? { name, type, meta, pipeline: own.pipeline }
    : { name, type, meta, aggregation: own.aggregation };
}

function readChildren(reader: ObjectReader): Json {
  const [short, long] = [reader.object('aggs'), reader.object('aggregations')];
  if (short && long) throw parsingError(`Found two sub aggregation definitions under [${reader.name}]`);
  return short ?? long ?? {};
}

function readType(reader: ObjectReader): string {
  const [type, other] = reader.remainingKeys();
  if (type === undefined) throw parsingError(`Missing definition for aggregation [${reader.name}]`);
  if (other === undefined) return type;
  throw parsingError(`Found two aggregation type definitions in [${reader.name}]: [${type}] and [${other}]`);
}

function parserOf(type: string): AggregationParser {
  const parser = aggregationParsers.get(type);
  if (parser !== undefined) return parser;
  throw parsingError(
    `Unknown aggregation type [${type}]: supported are [${[...aggregationParsers.keys(), ...pipelineParsers.keys()].join(', ')}]`,
  );
}
