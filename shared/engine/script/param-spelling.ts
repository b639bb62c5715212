import { isObject, type Json } from '#shared/json/json.js';
import { mayRespellNumbers, parseExact, parseJson } from '#shared/json/parse.js';

/** As `parseJson`, but numbers in the `params` of scripts keep their spelling: to a script `5.0` is no `5`. */
export function parseWithScripts(text: string): Json {
  const json = parseJson(text);
  if (text.includes('"params"') && mayRespellNumbers(text)) copyParams(parseExact(text), json);
  return json;
}

function copyParams(from: Json | undefined, to: Json | undefined): void {
  if (Array.isArray(from) && Array.isArray(to)) from.forEach((item, i) => copyParams(item, to[i]));
  if (!isObject(from) || !isObject(to)) return;
  for (const key of Object.keys(from)) {
    if (key === 'params' && (from.source ?? from.inline) !== undefined) to.params = from.params;
    else copyParams(from[key], to[key]);
  }
}
