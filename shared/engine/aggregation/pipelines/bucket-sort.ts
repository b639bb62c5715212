import { validationFailed } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { invalidOption } from '../errors.js';
import { readAtLeast, readNested } from '../options.js';
import type { Result } from '../result.js';
import { keyParts } from './bucket-list.js';
import { type BucketsPath, type GapPolicy, parsePath, readGapPolicy, valueAt } from './buckets-path.js';
import type { ParentPipeline, PipelineDefinition } from './pipeline.js';

interface Sort {
  readonly path: BucketsPath;
  readonly sign: number;
}

export function parseBucketSort({ name, options }: PipelineDefinition): ParentPipeline {
  const sorts = options.list('sort').flatMap(readSorts);
  const from = readAtLeast(options, 'from', 0) ?? 0;
  const size = readAtLeast(options, 'size', 1) ?? Infinity;
  const gaps = readGapPolicy(options);
  if (sorts.length === 0 && from === 0 && size === Infinity) {
    throw validationFailed(
      `[${name}] is configured to perform nothing. Please set either of [sort, size, from] to use bucket_sort`,
    );
  }
  return {
    parent: 'buckets',
    paths: sorts.map(({ path }) => path),
    apply: (buckets) => sorted(buckets, sorts, gaps).slice(from, from + size),
  };
}

/** Without the buckets that have a gap. */
function sorted(buckets: readonly Result[], sorts: readonly Sort[], gaps: GapPolicy): Result[] {
  const rows = buckets.map((bucket) => ({
    bucket,
    values: sorts.map(({ path }) =>
      path.text === '_key' ? keyParts(bucket) : [valueAt(bucket, path.steps, gaps) ?? NaN],
    ),
  }));
  return rows
    .filter(({ values }) => !values.flat().some(Number.isNaN))
    .sort((a, b) => sorts.reduce((order, { sign }, i) => order || sign * compareLists(a.values[i], b.values[i]), 0))
    .map(({ bucket }) => bucket);
}

function compareLists(a: readonly unknown[], b: readonly unknown[]): number {
  const at = a.findIndex((part, i) => part !== b[i]);
  if (at < 0) return 0;
  return a[at] === null || (b[at] !== null && (a[at] as number) < (b[at] as number)) ? -1 : 1;
}

/** `"path"`, `{"path": "desc"}` or `{"path": {"order": "desc"}}`. */
function readSorts(item: Json): Sort[] {
  if (typeof item === 'string') return [{ path: parsePath(item), sign: 1 }];
  if (!isObject(item)) throw invalidOption('[bucket_sort] each [sort] must be a path or an object');
  return Object.entries(item).map(([path, given]) => {
    const order = readNested('sort', isObject(given) ? given : { order: given }, (own) =>
      own.choice('order', ['asc', 'desc']),
    );
    return { path: parsePath(path), sign: order === 'desc' ? -1 : 1 };
  });
}
