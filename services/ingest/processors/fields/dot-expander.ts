import { illegalArgument } from '#shared/errors/common.js';
import { asList, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { JSON_DEPTH_MAX } from '#shared/json/parse.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { wrongType } from '../../pipeline/values.js';

const ALL = '*';

/** Makes `{"a": {"b": 1}}` of `{"a.b": 1}`, whose field no other processor can address. */
export const dotExpander: ProcessorFactory = (options) => {
  const field = options.parsed('field', checkField);
  const path = options.string('path') === undefined ? undefined : options.path('path');
  const overrides = options.boolean('override');
  return (document) => {
    const owner = path === undefined ? document.source : path.get(document);
    if (!isObject(owner)) throw wrongType(path?.text ?? '', owner, 'java.util.Map');
    const keys = field === ALL ? Object.keys(owner).filter((key) => key.includes('.')) : [field];
    for (const key of keys) expand(owner, key, overrides);
  };
};

function checkField(field: string): string {
  if (field === ALL) return field;
  if (!field.includes('.')) throw illegalArgument('field does not contain a dot');
  if (field.startsWith('.') || field.endsWith('.')) throw illegalArgument("Field can't start or end with a dot");
  if (field.includes('..')) throw illegalArgument('No space between dots');
  return field;
}

function expand(root: JsonObject, dotted: string, overrides: boolean): void {
  const value = memberOf(root, dotted);
  if (value === undefined) return;
  const keys = dotted.split('.', JSON_DEPTH_MAX);
  if (keys.length === JSON_DEPTH_MAX) throw illegalArgument(`cannot expand a field with [${JSON_DEPTH_MAX}] dots`);
  const last = keys.pop() as string;
  const owner = keys.reduce((parent, key) => objectAt(parent, key, dotted), root);
  const present = overrides ? undefined : memberOf(owner, last);
  setMember(owner, last, present === undefined ? value : [...asList(present), ...asList(value)]);
  delete root[dotted];
}

function objectAt(parent: JsonObject, key: string, dotted: string): JsonObject {
  if (memberOf(parent, key) === undefined) setMember(parent, key, {});
  const child = memberOf(parent, key) as Json;
  if (isObject(child)) return child;
  throw illegalArgument(`cannot expand [${dotted}], because [${key}] is not an object field, but a value field`);
}
