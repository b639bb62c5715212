import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject, type JsonScalar } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { checkDepth } from '#shared/json/parse.js';
import type { Settings } from '#shared/settings/setting.js';
import { mapperParsing } from '../errors.js';
import { isMetadataField } from '../metadata.js';
import { childPath, type FieldNode, type MappingNode, type NestedOptions, type ObjectNode } from '../tree.js';
import { FIELD_TYPES } from '../types/registry.js';
import { mergeNodes } from './merge-nodes.js';
import { FieldParameters } from './parameters.js';

const META_ENTRIES_MAX = 5;
const META_KEY_LENGTH_MAX = 20;
const META_VALUE_LENGTH_MAX = 50;

export function readNode(path: string, definition: Json | undefined, settings: Settings): MappingNode {
  if (isMetadataField(path)) throw mapperParsing(`Field [${path}] is a metadata field and cannot be mapped`);
  if (!isObject(definition)) throw mapperParsing(`Expected map for property [${path}]`);
  const reader = new ObjectReader(path, definition, mapperParsing);
  const type = reader.string('type');
  if (type !== undefined && type !== 'object' && type !== 'nested') return readField(path, type, definition, settings);

  const isImplied = definition.properties !== undefined || Object.keys(definition).join() === 'enabled';
  if (type === undefined && !isImplied) throw mapperParsing(`No type specified for field [${path}]`);
  const node = { ...readObject(path, reader, settings), nested: type === 'nested' ? readNested(reader) : undefined };
  const [unknown] = reader.remainingKeys();
  if (unknown === undefined) return node;
  throw mapperParsing(`Mapping definition for [${path}] has unsupported parameters:  [${unknown}]`);
}

function readNested(reader: ObjectReader): NestedOptions {
  return { includeInParent: reader.boolean('include_in_parent'), includeInRoot: reader.boolean('include_in_root') };
}

export function readObject(path: string, reader: ObjectReader, settings: Settings): ObjectNode {
  // Each level takes two in JSON, which the mapping must still fit once its dotted names are spelled out.
  checkDepth(2 * path.split('.').length + 8);
  const children = new Map<string, MappingNode>();
  for (const [key, definition] of entriesOf(reader, 'properties')) {
    const [name, ...rest] = splitName(key);
    const nested = rest.length === 0 ? definition : { properties: { [rest.join('.')]: definition } };
    const child = readNode(childPath(path, name), nested, settings);
    const namesake = children.get(name);
    children.set(name, namesake === undefined ? child : mergeNodes(namesake, child, 'put'));
  }
  const dynamic = reader.choice('dynamic', ['true', 'false', 'strict']);
  return { kind: 'object', path, dynamic, enabled: reader.boolean('enabled'), children };
}

/** Takes `[]` for `{}`, as PHP writes it. */
function entriesOf(reader: ObjectReader, key: string): [string, Json | undefined][] {
  const value = reader.value(key);
  return Array.isArray(value) && value.length === 0 ? [] : Object.entries(reader.object(key) ?? {});
}

/** `a.b` is the field `b` of the object `a`. */
export function splitName(key: string): string[] {
  if (key.trim() === '') throw illegalArgument('field name cannot be an empty string');
  const names = key.split('.');
  if (names.every((name) => name.trim() !== '')) return names;
  throw illegalArgument(`field name [${key}] has an empty part before or after a [.]`);
}

function readField(path: string, type: string, definition: JsonObject, settings: Settings): FieldNode {
  const create = FIELD_TYPES.get(type);
  if (create === undefined) throw mapperParsing(`No handler for type [${type}] declared on field [${path}]`);
  const parameters = new FieldParameters(path, type, definition, settings);
  const field = create(parameters);

  const { reader, recorded } = parameters;
  const copyTo = parameters.record('copy_to', reader.strings('copy_to'), [], 'updatable');
  copyTo.forEach(splitName);
  parameters.record('meta', readMeta(reader), {}, 'updatable');
  const multiFields = entriesOf(reader, 'fields').map(([name, json]) => readMultiField(path, name, json, settings));
  parameters.finish();

  return {
    kind: 'field',
    path,
    field,
    parameters: recorded,
    multiFields,
    copyTo,
    nullValue: (recorded.get('null_value')?.value ?? undefined) as JsonScalar | undefined,
    ignoreMalformed: recorded.get('ignore_malformed')?.value === true,
    readsSpelling:
      (field.readsSpelling ?? field.numbers === undefined) ||
      copyTo.length > 0 ||
      multiFields.some((node) => node.readsSpelling),
  };
}

function readMultiField(parentPath: string, name: string, definition: Json | undefined, settings: Settings): FieldNode {
  if (splitName(name).length > 1) {
    throw mapperParsing(`Field name [${name}] which is a multi field of [${parentPath}] cannot contain '.'`);
  }
  const node = readNode(childPath(parentPath, name), definition, settings);
  if (node.kind === 'object')
    throw mapperParsing(`Type [${node.nested ? 'nested' : 'object'}] cannot be used in multi field [${node.path}]`);
  if (node.copyTo.length > 0)
    throw illegalArgument(`[copy_to] may not be used to copy from a multi-field: [${node.path}]`);
  return node;
}

function readMeta(reader: ObjectReader): JsonObject | undefined {
  const meta = reader.object('meta');
  const entries = Object.entries(meta ?? {});
  if (entries.length > META_ENTRIES_MAX) throw reader.error(`[meta] can't have more than ${META_ENTRIES_MAX} entries`);
  for (const [key, value] of entries) {
    if (key.length > META_KEY_LENGTH_MAX)
      throw reader.error(`[meta] keys can't be longer than ${META_KEY_LENGTH_MAX} chars`);
    if (typeof value !== 'string') throw reader.error('[meta] values can only be strings');
    if (value.length > META_VALUE_LENGTH_MAX)
      throw reader.error(`[meta] values can't be longer than ${META_VALUE_LENGTH_MAX} chars`);
  }
  return meta;
}
