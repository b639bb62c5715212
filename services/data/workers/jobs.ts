import type { JobContext } from './job-context.js';
import { analyze } from './jobs/analyze.js';
import { executeScript } from './jobs/execute-script.js';
import { findSuperseded, readDocuments, readVersions } from './jobs/lookups.js';
import { fetch, inspect, query, survey } from './jobs/search.js';
import { build, deleteForeign, merge } from './jobs/segments.js';
import { completionSizes, termVectors } from './jobs/terms.js';
import { transform } from './jobs/transform.js';
import { update } from './jobs/update.js';

/** Each is a synchronous function whose input and output can cross threads. */
const jobs = {
  analyze,
  build,
  completionSizes,
  deleteForeign,
  executeScript,
  fetch,
  findSuperseded,
  inspect,
  merge,
  query,
  readDocuments,
  readVersions,
  sort: merge,
  survey,
  termVectors,
  transform,
  update,
};

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobOutput<Name extends JobName> = ReturnType<(typeof jobs)[Name]>;

export function runJob(name: JobName, input: unknown, context: JobContext): unknown {
  return context.workspace.scoped(() => jobs[name](input as never, context));
}
