import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { textOf } from '../../pipeline/values.js';

export const json: ProcessorFactory = (options) => {
  const field = options.path('field');
  if (!options.boolean('add_to_root')) {
    const target = options.path('target_field', field.text);
    return (document) => target.set(document, read(field.get(document)));
  }
  if (options.value('target_field') !== undefined) {
    throw options.error('target_field', 'Cannot set a target field while also setting `add_to_root` to true');
  }
  const add =
    options.choice('add_to_root_conflict_strategy', ['replace', 'merge'], 'replace') === 'merge' ? merge : setMember;
  return (document) => {
    const object = read(field.get(document));
    if (!isObject(object)) throw illegalArgument('cannot add non-map fields to root of document');
    for (const [key, value = null] of Object.entries(object)) add(document.ownerOf(key), key, value);
  };
};

function read(value: Json): Json {
  try {
    return parseExact(textOf(value));
  } catch (error) {
    throw illegalArgument((error as Error).message);
  }
}

function merge(owner: JsonObject, key: string, value: Json): void {
  const present = memberOf(owner, key);
  if (!isObject(present) || !isObject(value)) return setMember(owner, key, value);
  for (const [innerKey, inner = null] of Object.entries(value)) merge(present, innerKey, inner);
}
