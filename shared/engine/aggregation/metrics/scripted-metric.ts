// `init_script` sets up a `state` for each bucket of each shard, and `map_script` adds each document to it.
// `combine_script` makes of it what the shard sends, and `reduce_script` joins those `states` on the coordinator.
import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { programOf } from '#shared/script/compile/program.js';
import { CHECKPOINT_STEPS, meter } from '#shared/script/meter.js';
import { asDouble } from '#shared/script/values/casts.js';
import { freeze, fromJson, toJson } from '#shared/script/values/convert.js';
import { Dictionary } from '#shared/script/values/dictionary.js';
import * as script from '#shared/script/values/value.js';
import { fromWire, toWire, type WireValue } from '#shared/script/values/wire.js';
import { WINDOW_SHIFT } from '../../kernels/window.js';
import { parseScript, type ScriptSpec, searchScript } from '../../script/search-script.js';
import type { Aggregation, CollectContext, Collector, Definition } from '../aggregation.js';
import { Double, Printed, type ResultValue } from '../result.js';
import { scoresIn } from '../values/scores.js';

const STATE_BYTES = 256;

interface Scripts {
  readonly init: ScriptSpec;
  readonly map: ScriptSpec;
  readonly combine: ScriptSpec;
}

export function parseScriptedMetric({ options }: Definition): Aggregation<WireValue, null> {
  const params = options.object('params') ?? {};
  const init = readScript(options, 'init_script', params, 'null');
  const [map, combine, reduce] = ['map', 'combine', 'reduce'].map((name) =>
    readScript(options, `${name}_script`, params),
  );
  return {
    collector: (context) => stateCollector({ init, map, combine }, context),
    reducer(_, context) {
      const run = scriptOf(reduce, 'states', () => context.spend(CHECKPOINT_STEPS));
      return { reduce: (partials) => ({ value: run(partials.map(fromWire), resultOf) }) };
    },
  };
}

function readScript(options: ObjectReader, key: string, shared: JsonObject, fallback?: string): ScriptSpec {
  const { source, params } = parseScript(options.value(key) ?? fallback ?? options.missing(key));
  const clash = Object.keys(params).find((name) => Object.hasOwn(shared, name));
  if (clash !== undefined) throw options.error(`the parameter [${clash}] is in both [params] and [${key}]`);
  return { source, params: { ...shared, ...params } };
}

type Run = <Result>(argument: script.Value, convert: (result: script.Value) => Result) => Result;

/** A script that sees `params`, and one more variable. */
function scriptOf(spec: ScriptSpec, variable: string, checkpoint: () => void): Run {
  const program = programOf(spec.source);
  const params = freeze(fromJson(spec.params));
  return (argument, convert) => {
    const frame = program.frame((name) => (name === 'params' ? params : name === variable ? argument : undefined));
    return program.run(frame, convert, checkpoint);
  };
}

function stateCollector(scripts: Scripts, context: CollectContext): Collector<WireValue, null> {
  const { shard, memory } = context;
  const [init, combine] = [scripts.init, scripts.combine].map((spec) =>
    scriptOf(spec, 'state', () => shard.checkpoint()),
  );
  const map = searchScript(scripts.map, shard, { variables: ['state', '_score'] });
  const states = new Map<number, Dictionary>();
  // A state outlives the run, and may hold on to all that the run has allocated.
  const charge = (): void => memory.reserve(meter.allocatedBytes);

  function stateOf(bucket: number): Dictionary {
    let state = states.get(bucket);
    if (state !== undefined) return state;
    states.set(bucket, (state = new Dictionary()));
    memory.reserve(STATE_BYTES);
    init(state, ignore);
    charge();
    return state;
  }

  return {
    schema: null,
    forLeaf(leaf) {
      const run = map.forLeaf(leaf, ignore);
      const scoreOf = map.uses('_score') ? scoresIn(leaf, context) : undefined;
      return ({ window, count, docs, buckets }) => {
        for (let i = 0; i < count; i++) {
          const doc = (window << WINDOW_SHIFT) + docs[i];
          run(doc, { state: stateOf(buckets[i]), _score: scoreOf?.(doc) });
          charge();
        }
      };
    },
    partial(bucket) {
      const partial = combine(stateOf(bucket), toWire);
      states.delete(bucket);
      charge();
      return partial;
    },
  };
}

function ignore(): void {}

/** A number stays one, for pipelines to read. */
function resultOf(value: script.Value): ResultValue {
  if (value instanceof script.Double) return new Double(asDouble(value));
  if (value instanceof script.Long) return value.value;
  return typeof value === 'number' || value === null ? value : new Printed(stringify(toJson(value)));
}
