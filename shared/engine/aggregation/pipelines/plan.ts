import { validationFailed } from '#shared/errors/common.js';
import type { Aggregation } from '../aggregation.js';
import type { AggregationGroup, NamedAggregation, NamedPipeline } from '../group.js';
import type { BucketsPath } from './buckets-path.js';

const PIPELINES_MAX = 200;
const OF_THE_BUCKET = ['_count', '_key'];

/** Checks that each path leads somewhere, and puts each pipeline after those that it reads. */
export function inRunningOrder(
  pipelines: readonly NamedPipeline[],
  members: readonly NamedAggregation[],
): NamedPipeline[] {
  if (pipelines.length > PIPELINES_MAX) throw validationFailed(`at most [${PIPELINES_MAX}] pipelines may be siblings`);
  const byName = new Map(pipelines.map((named) => [named.name, named]));
  const [started, ordered] = [new Set<NamedPipeline>(), new Set<NamedPipeline>()];
  const place = (named: NamedPipeline): void => {
    if (ordered.has(named)) return;
    if (started.has(named))
      throw validationFailed(`Cyclical dependency found with pipeline aggregator [${named.name}]`);
    started.add(named);
    for (const path of named.pipeline.paths) {
      checkPath(path, path.steps, { members, pipelines });
      const source = byName.get(path.steps[0]);
      if (source !== undefined) place(source);
    }
    if (named.pipeline.parent === undefined) checkSibling(named, members);
    ordered.add(named);
  };
  pipelines.forEach(place);
  return [...ordered];
}

/** `parent` is undefined at the top. */
export function checkParent({ pipelines }: AggregationGroup, parent: Aggregation | undefined): void {
  for (const { name, type, pipeline } of pipelines) {
    const subject = `${type} aggregation [${name}]`;
    if (pipeline.parent === 'series' && parent?.series === undefined) {
      throw validationFailed(`${subject} must have a histogram, date_histogram or auto_date_histogram as parent`);
    }
    if (pipeline.parent === 'series' && parent?.series === 'sparse') {
      throw validationFailed(`parent histogram of ${subject} must have min_doc_count of 0`);
    }
    if (pipeline.parent === 'buckets' && (parent === undefined || parent.childrenOf !== undefined)) {
      throw validationFailed(`${subject} must be declared inside of another aggregation, one with several buckets`);
    }
  }
}

function checkPath(
  path: BucketsPath,
  [name, ...rest]: readonly string[],
  { members, pipelines }: Pick<AggregationGroup, 'members' | 'pipelines'>,
): void {
  if (name === undefined || OF_THE_BUCKET.includes(name) || pipelines.some((named) => named.name === name)) return;
  const member = members.find((named) => named.name === name);
  if (member === undefined) throw validationFailed(`No aggregation found for path [${path.text}]`);
  const below = rest.filter((step) => !/^('.*'|_bucket_count|doc_count)$/s.test(step));
  if (member.aggregation.children !== undefined) checkPath(path, below, member.aggregation.children);
}

function checkSibling({ name, pipeline }: NamedPipeline, members: readonly NamedAggregation[]): void {
  for (const step of pipeline.paths[0].steps) {
    const aggregation = members.find((member) => member.name === step)?.aggregation;
    if (aggregation?.children === undefined) break;
    if (aggregation.childrenOf === undefined) return;
    members = aggregation.children.members;
  }
  throw validationFailed(
    `The first aggregation in buckets_path must be a multi-bucket aggregation for aggregation [${name}]`,
  );
}
