import { isObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { compileScript, parseScript, type Plain, type Variables } from '#shared/script/index.js';
import { CHECKPOINT_STEPS } from '#shared/script/meter.js';
import { cannotExecute } from '../errors.js';
import { readNested } from '../options.js';
import { type BucketsPath, parsePath } from './buckets-path.js';

export type PipelineScript = (variables: Variables, spend: (steps: number) => void) => Plain;

export function readScript(options: ObjectReader): PipelineScript {
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  let charge: (steps: number) => void;
  let script: ReturnType<typeof compileScript> | undefined;
  return (variables, spend) => {
    charge = spend;
    script ??= compileScript(spec, () => charge(CHECKPOINT_STEPS));
    return script.run(variables);
  };
}

/** A `buckets_path` that names a script's variables. One path alone is `_value`, and those of a list `_value0` and on. */
export function readVariables(options: ObjectReader): Map<string, BucketsPath> {
  const given = options.value('buckets_path') ?? options.missing('buckets_path');
  if (typeof given === 'string') return new Map([['_value', parsePath(given)]]);
  if (!isObject(given))
    return new Map(options.strings('buckets_path')!.map((path, i) => [`_value${i}`, parsePath(path)]));
  return readNested('buckets_path', given, (paths) => {
    return new Map(paths.remainingKeys().map((name) => [name, parsePath(paths.string(name) ?? paths.missing(name))]));
  });
}

export function numberFrom(value: Plain, name: string): number | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  throw cannotExecute(`the script of [${name}] must return a number`);
}
