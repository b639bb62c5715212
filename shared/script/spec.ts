import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';

/** A script as a request gives it. */
export interface ScriptSpec {
  readonly source: string;
  readonly params: JsonObject;
}

/** Takes the source alone, or an object. The coordinator has already put each stored script in place of its id. */
export function parseScript(json: Json | undefined): ScriptSpec {
  if (typeof json === 'string') return { source: json, params: {} };
  if (!isObject(json)) throw illegalArgument('[script] must be a string or an object');
  const reader = new ObjectReader('script', json);
  const source = reader.string('source') ?? reader.string('inline');
  const id = reader.string('id');
  const lang = reader.string('lang') ?? 'painless';
  const params = reader.object('params') ?? {};
  const [option] = Object.keys(reader.object('options') ?? {});
  reader.finish();
  if (id !== undefined && source !== undefined)
    throw illegalArgument('must only use one of [source, id] when specifying a script');
  if (id !== undefined) throw illegalArgument(`the stored script [${id}] cannot be used here`);
  if (source === undefined)
    throw illegalArgument('must specify either [source] for an inline script or [id] for a stored script');
  if (lang !== 'painless') throw illegalArgument(`script_lang not supported [${lang}]`);
  if (option !== undefined) throw illegalArgument(`the script option [${option}] is not supported`);
  return { source, params };
}
