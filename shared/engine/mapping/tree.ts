// A mapping as a tree, which documents are walked along and updates are merged into. Nodes never change.
import type { JsonObject, JsonScalar } from '#shared/json/json.js';
import type { Parameter } from './definition/parameters.js';
import type { DynamicTemplate } from './definition/dynamic-template.js';
import type { FieldType } from './field-type.js';

export type MappingNode = ObjectNode | FieldNode;

/** What becomes of a field that is not mapped: it is added, left out of the index, or refused. */
export type Dynamic = 'true' | 'false' | 'strict';

export interface ObjectNode {
  readonly kind: 'object';
  /** Empty for the root. */
  readonly path: string;
  /** If unset, the parent's holds. */
  readonly dynamic?: Dynamic;
  readonly enabled?: boolean;
  /** Set if each of its objects is indexed as a document of its own. */
  readonly nested?: NestedOptions;
  readonly children: ReadonlyMap<string, MappingNode>;
}

export interface NestedOptions {
  readonly includeInParent?: boolean;
  readonly includeInRoot?: boolean;
}

export interface FieldNode {
  readonly kind: 'field';
  readonly path: string;
  readonly field: FieldType;
  readonly parameters: ReadonlyMap<string, Parameter>;
  readonly multiFields: readonly FieldNode[];
  readonly copyTo: readonly string[];
  readonly nullValue: JsonScalar | undefined;
  readonly ignoreMalformed: boolean;
  /** Here, in a multi-field or in a copy, a number may be taken as text, where `1.10` is not `1.1`. */
  readonly readsSpelling: boolean;
}

/** An option that the mapping does not give is undefined, so that an update leaves it as it is. */
export interface MappingTree {
  readonly root: ObjectNode;
  readonly routingRequired?: boolean;
  /** Set in the backing indices of a data stream. */
  readonly timestampRequired?: boolean;
  readonly source?: SourceOptions;
  readonly meta?: JsonObject;
  readonly dateDetection?: boolean;
  readonly numericDetection?: boolean;
  readonly dynamicDateFormats?: readonly string[];
  readonly dynamicTemplates?: readonly DynamicTemplate[];
}

export interface SourceOptions {
  readonly enabled: boolean;
  readonly includes: readonly string[];
  readonly excludes: readonly string[];
}

export function childPath(parentPath: string, name: string): string {
  return parentPath === '' ? name : `${parentPath}.${name}`;
}

export function nameOf(node: MappingNode): string {
  return node.path.slice(node.path.lastIndexOf('.') + 1);
}

/** Every object, field and multi-field below a node. */
export function* descendants(node: MappingNode): Iterable<MappingNode> {
  for (const child of node.kind === 'object' ? node.children.values() : node.multiFields) {
    yield child;
    yield* descendants(child);
  }
}
