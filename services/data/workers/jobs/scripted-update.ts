import { illegalArgument } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import { fromJson, toJson } from '#shared/script/values/convert.js';
import type { Dictionary } from '#shared/script/values/dictionary.js';
import { Long, type Value } from '#shared/script/values/value.js';

export interface UpdateScript {
  /** JSON. */
  readonly script: string;
  readonly index: string;
  readonly id: string;
  readonly routing: string | undefined;
  /** Undefined if the document is being created. */
  readonly version: number | undefined;
  readonly nowMs: number;
}

/** Returns the document to write, or what else the script has set `ctx.op` to ask for. */
export function runUpdateScript(
  update: UpdateScript,
  document: JsonObject,
  checkpoint: () => void,
): JsonObject | 'noop' | 'delete' {
  const { source, params } = parseScript(parseExact(update.script));
  const ctx = contextOf(update, document);
  try {
    const program = programOf(source);
    const variables = new Map<string, Value>([
      ['ctx', ctx],
      ['params', fromJson(params)],
    ]);
    return program.run(
      program.frame((name) => variables.get(name)),
      () => outcomeOf(ctx, update.version === undefined),
      checkpoint,
    );
  } catch (error) {
    throw hasType(error, 'script_exception') ? illegalArgument('failed to execute script', error) : error;
  }
}

function contextOf({ index, id, routing, version, nowMs }: UpdateScript, document: JsonObject): Dictionary {
  const op = version === undefined ? 'create' : 'index';
  const ctx = fromJson({
    op,
    _index: index,
    _type: '_doc',
    _id: id,
    _routing: routing,
    _source: document,
  }) as Dictionary;
  ctx.supply('_now', new Long(nowMs));
  if (version !== undefined) ctx.supply('_version', new Long(version));
  return ctx;
}

/** As in Elasticsearch 7, an `op` that means nothing here leaves the document alone. */
function outcomeOf(ctx: Dictionary, isNew: boolean): JsonObject | 'noop' | 'delete' {
  const op = ctx.get('op');
  if (op === 'delete' && !isNew) return 'delete';
  if (op !== 'index' && op !== 'create') return 'noop';
  const source = toJson(ctx.get('_source'));
  if (!isObject(source)) throw illegalArgument('[ctx._source] must be a map');
  return source;
}
