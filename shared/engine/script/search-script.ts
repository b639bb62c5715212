// A script that runs on the documents of a shard. It sees `doc`, `params` and `params._source`.
import { parseExact } from '#shared/json/parse.js';
import { programOf } from '#shared/script/compile/program.js';
import { meter } from '#shared/script/meter.js';
import type { ScriptSpec } from '#shared/script/spec.js';
import { freeze, fromJson, fromPlain, type Plain, toPlain } from '#shared/script/values/convert.js';
import { Dictionary } from '#shared/script/values/dictionary.js';
import type { Lambda, Value } from '#shared/script/values/value.js';
import type { SearchableShard } from '../query/context.js';
import type { Leaf } from '../segment/leaf.js';
import { Doc } from './doc-values.js';

export { parseScript, type ScriptSpec } from '#shared/script/spec.js';
export { type Plain, toTexts } from '#shared/script/values/convert.js';

/** A `Dictionary` is given as it is, so the script can change it. */
type Variables = Readonly<Record<string, Plain | Dictionary>>;

/** `doc` is numbered within the leaf. Ascending documents are the fastest. */
export type LeafScript<Result = Plain> = (doc: number, variables?: Variables) => Result;

export interface SearchScript {
  /** Whether it reads a variable, such as `_score` or `_value`. */
  uses(variable: string): boolean;
  /** It lives in the workspace, so only as long as its scope. */
  forLeaf(leaf: Leaf): LeafScript;
  /** `convert` takes each result out of the script. `toTexts` prints it as Java would. */
  forLeaf<Result>(leaf: Leaf, convert: (result: Value) => Result): LeafScript<Result>;
}

/** What a script may use beyond `doc` and `params`. */
export interface ScriptContext {
  /** Those that each run is given. One that it is not given is null. */
  readonly variables: readonly string[];
  /** By name and arity, such as `saturation/2`. */
  readonly functions?: ReadonlyMap<string, (doc: Doc) => Lambda>;
}

const AGGREGATION: ScriptContext = { variables: ['_score', '_value'] };
/** For a script that works out the names of its fields. */
const FIELDS_MAX = 64;

export function searchScript(spec: ScriptSpec, shard: SearchableShard, context = AGGREGATION): SearchScript {
  const program = programOf(spec.source);
  const { variables, functions } = context;
  program.frame((name) => (['doc', 'params', ...variables].includes(name) || functions?.has(name) ? null : undefined));
  const params = Object.entries(spec.params).map(([name, json]) => [name, freeze(fromJson(json))] as const);
  const used = variables.flatMap((name) => {
    const slot = program.slotOf(name);
    return slot === undefined ? [] : [{ name, slot }];
  });
  const fieldsMax = fieldsNamedIn(spec.source);
  const checkpoint = (): void => shard.checkpoint();

  function forLeaf<Result>(leaf: Leaf, convert = toPlain as (result: Value) => Result): LeafScript<Result> {
    const doc = new Doc(shard, leaf, fieldsMax);
    const own: Record<string, Value> = { doc, params: new Params(params, doc) };
    const frame = program.frame((name) => functions?.get(name)?.(doc) ?? own[name] ?? null);
    const start = frame.slice();
    return (current, given) => {
      doc.current = current;
      for (let slot = 0; slot < start.length; slot++) frame[slot] = start[slot];
      for (const { name, slot } of used) {
        const value = given?.[name];
        frame[slot] = value instanceof Dictionary ? value : fromPlain(value);
      }
      return program.run(frame, convert, checkpoint);
    };
  }
  return { uses: (variable) => program.slotOf(variable) !== undefined, forLeaf };
}

/** At least as many as the script can open: one for each `doc['name']`, if it reaches fields in no other way. */
function fieldsNamedIn(source: string): number {
  const named = source.match(/\bdoc\[(?:'[^']*'|"[^"]*")\]/g) ?? [];
  const uses = source.match(/\b(?:doc\b(?!\.containsKey)|randomScore)/g) ?? [];
  return named.length === uses.length ? new Set(named).size : FIELDS_MAX;
}

/** The source is read only if the script asks for it. */
class Params extends Dictionary {
  private sourceDoc = -1;
  private source: Value = null;

  constructor(
    members: readonly (readonly [string, Value])[],
    private readonly doc: Doc,
  ) {
    super();
    for (const [name, value] of members) this.supply(name, value);
    this.isReadOnly = true;
  }

  override get(key: Value): Value {
    if (key !== '_source') return super.get(key);
    const { leaf, current } = this.doc;
    if (this.sourceDoc === current) return this.source;
    const { source } = leaf.segment.stored().document(current);
    meter.allocate(source.length);
    this.sourceDoc = current;
    return (this.source = fromJson(source.length === 0 ? {} : parseExact(source.toString())));
  }
}
