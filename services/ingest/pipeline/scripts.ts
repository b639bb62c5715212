// Painless in pipelines. A script sees the source and the metadata as one map, `ctx`.
import type { WriteDestination } from '#proto/v1/pipelines.js';
import { sourceOf } from '#shared/cluster/stored-scripts.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import { freeze, fromJson, toJson } from '#shared/script/values/convert.js';
import type { Dictionary } from '#shared/script/values/dictionary.js';
import { Long, type Value } from '#shared/script/values/value.js';
import type { Definitions } from '../workers/protocol.js';
import type { IngestDocument } from './document.js';
import { METADATA_KEYS } from './metadata.js';

export interface Condition {
  readonly source: string;
  holds(document: IngestDocument): boolean;
}

interface Script {
  readonly source: string;
  /** `convert` takes the outcome, within the script's limits. */
  run<Result>(ctx: Dictionary, convert: (result: Value) => Result): Result;
}

export function conditionOf(json: Json, definitions: Definitions): Condition {
  const { source, run } = compile(json, definitions);
  return { source, holds: (document) => run(freeze(contextOf(document)), asTruth) };
}

/** The function runs the script on a document, which takes on the changes to `ctx`. */
export function rewriterOf(json: Json, definitions: Definitions): (document: IngestDocument) => void {
  const { run } = compile(json, definitions);
  return (document) => {
    const ctx = contextOf(document);
    document.source = run(ctx, () => {
      for (const key of METADATA_KEYS) {
        document.metadata[key] = toJson(ctx.get(key)) ?? undefined;
        ctx.delete(key);
      }
      return toJson(ctx) as JsonObject;
    });
  };
}

/**
 * The document that a scripted upsert would insert. Undefined if the script declines or fails: the shard then comes to
 * the same end, unless it has a document to update.
 */
export function runUpsertScript(
  script: string,
  { index, id, routing }: WriteDestination,
  upsert: JsonObject,
  definitions: Definitions,
): JsonObject | undefined {
  const ctx = fromJson({
    op: 'create',
    _index: index,
    _type: '_doc',
    _id: id,
    _routing: routing,
    _source: upsert,
  }) as Dictionary;
  ctx.supply('_now', new Long(Date.now()));
  try {
    const source = compile(parseExact(script), definitions, fromJson).run(ctx, () => toJson(ctx.get('_source')));
    return isObject(source) && (ctx.get('op') === 'create' || ctx.get('op') === 'index') ? source : undefined;
  } catch (error) {
    if (error instanceof PleiadError) return undefined;
    throw error;
  }
}

/** Parameters are read-only unless `readParams` says otherwise, since all documents share them. */
function compile(
  json: Json,
  { scripts }: Definitions,
  readParams = (params: Json): Value => freeze(fromJson(params)),
): Script {
  const { source, params } = parseScript(withStoredSource(json, scripts));
  const program = programOf(source);
  const variables = new Map<string, Value>([
    ['ctx', null],
    ['params', readParams(params)],
  ]);
  const blankFrame = program.frame((name) => variables.get(name));
  const slot = program.slotOf('ctx');
  return {
    source,
    run(ctx, convert) {
      const frame = [...blankFrame];
      if (slot !== undefined) frame[slot] = ctx;
      return program.run(frame, convert);
    },
  };
}

function withStoredSource(json: Json, scripts: Definitions['scripts']): Json {
  if (!isObject(json) || json.id === undefined || json.source !== undefined) return json;
  const { id, ...rest } = json;
  return { ...rest, source: sourceOf(String(id), scripts.get(String(id)), 'painless') };
}

function contextOf({ source, metadata }: IngestDocument): Dictionary {
  const ctx = fromJson(source) as Dictionary;
  for (const key of METADATA_KEYS) if (metadata[key] !== undefined) ctx.supply(key, fromJson(metadata[key]));
  return ctx;
}

function asTruth(result: Value): boolean {
  if (typeof result !== 'boolean') throw illegalArgument('the script of an [if] must return a boolean');
  return result;
}
