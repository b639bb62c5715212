// The script of a reindex or an update by query.
import type { ScriptedDocument, TransformRequest, TransformResponse } from '#proto/internal/data.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import { fromJson, toJson } from '#shared/script/values/convert.js';
import type { Dictionary } from '#shared/script/values/dictionary.js';
import { toText } from '#shared/script/values/text.js';
import { Long, type Value } from '#shared/script/values/value.js';
import type { JobContext } from '../job-context.js';

/** After either, the job gives its thread back to searches. */
const TURN_MS = 50;
const TURN_CHARS = 16 << 20;

const OPERATIONS = ['noop', 'index', 'delete'];
const MEMBERS: readonly Value[] = ['op', '_index', '_id', '_routing', '_version', '_source', '_now'];

export function transform(request: TransformRequest, { checkpoint }: JobContext): TransformResponse {
  const { source, params } = parseScript(parseExact(request.script));
  const program = programOf(source);
  const endMs = performance.now() + TURN_MS;
  const documents: ScriptedDocument[] = [];
  let chars = 0;
  for (const document of request.documents) {
    const ctx = contextOf(document, request.nowMs);
    const frame = program.frame((name) => {
      if (name === 'ctx') return ctx;
      return name === 'params' ? fromJson(params) : undefined;
    });
    const outcome = program.run(frame, () => outcomeOf(ctx), checkpoint);
    documents.push(outcome);
    chars += outcome.source.length;
    if (chars > TURN_CHARS || performance.now() > endMs) break;
  }
  return { documents };
}

function contextOf({ op, index, id, routing, version, source }: ScriptedDocument, nowMs: number): Dictionary {
  const ctx = fromJson({ op, _index: index, _id: id, _routing: routing, _source: parseExact(source) }) as Dictionary;
  ctx.supply('_version', version === undefined ? null : new Long(version));
  ctx.supply('_now', new Long(nowMs));
  return ctx;
}

function outcomeOf(ctx: Dictionary): ScriptedDocument {
  const text = (name: string): string | undefined => (ctx.get(name) === null ? undefined : toText(ctx.get(name)));
  const added = ctx.keys().filter((key) => !MEMBERS.includes(key));
  if (added.length > 0) throw illegalArgument(`Invalid fields added to context [${added.map(toText).join(',')}]`);
  const op = text('op')?.toLowerCase();
  if (op === undefined || !OPERATIONS.includes(op)) {
    throw illegalArgument(`Operation type [${op ?? null}] not allowed, only [${OPERATIONS.join(', ')}] are allowed`);
  }
  const index = text('_index');
  if (index === undefined) throw illegalArgument('[ctx._index] must not be null');
  const source = op === 'index' ? encodeSource(ctx.get('_source')) : '';
  return { op, index, id: text('_id'), routing: text('_routing'), version: parseVersion(text('_version')), source };
}

function encodeSource(value: Value): string {
  const source = toJson(value);
  if (!isObject(source)) throw illegalArgument('[ctx._source] must be a map');
  return stringify(source);
}

function parseVersion(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw illegalArgument(`[ctx._version] must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not [${text}]`);
}
