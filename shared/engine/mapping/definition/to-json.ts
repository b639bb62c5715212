// The one spelling of a mapping: no defaults, no dotted names, and fields in the order of their names.
import type { Json, JsonObject } from '#shared/json/json.js';
import {
  type FieldNode,
  type MappingNode,
  type MappingTree,
  nameOf,
  type ObjectNode,
  type SourceOptions,
} from '../tree.js';

export function mappingToJson(tree: MappingTree): JsonObject {
  const { properties, ...options } = objectToJson(tree.root);
  return withoutUnset({
    ...options,
    _data_stream_timestamp: tree.timestampRequired ? { enabled: true } : undefined,
    _meta: tree.meta,
    _routing: tree.routingRequired ? { required: true } : undefined,
    _source: tree.source && unlessEmpty(sourceToJson(tree.source)),
    dynamic_date_formats: tree.dynamicDateFormats?.slice(),
    dynamic_templates: tree.dynamicTemplates?.map((template) => template.json),
    date_detection: tree.dateDetection,
    numeric_detection: tree.numericDetection,
    properties,
  });
}

export function nodeToJson(node: MappingNode): JsonObject {
  if (node.kind === 'field') return fieldToJson(node);
  if (node.nested !== undefined) {
    const { includeInParent, includeInRoot } = node.nested;
    const includes = { include_in_parent: includeInParent || undefined, include_in_root: includeInRoot || undefined };
    return withoutUnset({ type: 'nested', ...includes, ...objectToJson(node) });
  }
  return node.children.size === 0 ? { type: 'object', ...objectToJson(node) } : objectToJson(node);
}

function objectToJson(node: ObjectNode): JsonObject {
  const enabled = node.enabled === false ? false : undefined;
  return withoutUnset({ dynamic: node.dynamic, enabled, properties: byName([...node.children.values()]) });
}

function fieldToJson(node: FieldNode): JsonObject {
  const shown = [...node.parameters].filter(([, parameter]) => parameter.shown);
  const parameters = Object.fromEntries(shown.map(([key, { value }]) => [key, value]));
  return withoutUnset({ type: node.field.type, ...parameters, fields: byName(node.multiFields) });
}

function sourceToJson({ enabled, includes, excludes }: SourceOptions): JsonObject {
  return withoutUnset({
    enabled: enabled ? undefined : false,
    includes: unlessEmpty([...includes]),
    excludes: unlessEmpty([...excludes]),
  });
}

function byName(nodes: readonly MappingNode[]): Json | undefined {
  const sorted = nodes.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return unlessEmpty(Object.fromEntries(sorted.map((node) => [nameOf(node), nodeToJson(node)])));
}

function unlessEmpty(container: JsonObject | Json[]): Json | undefined {
  return Object.keys(container).length === 0 ? undefined : container;
}

function withoutUnset(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}
