import { once } from '#shared/runtime/once.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { FieldType } from './field-type.js';
import { METADATA_FIELDS } from './metadata.js';
import { descendants, type FieldNode, type MappingNode, type ObjectNode } from './tree.js';
import { aliasTargetOf } from './types/alias.js';

/** What the names in a request stand for: fields, multi-fields, subfields, aliases, and the keys of keyed fields. */
export class FieldNames {
  /** Objects, fields and aliases, by path. */
  readonly nodes = new Map<string, MappingNode>();
  private readonly fields = new Map<string, FieldType>();
  private readonly keyed: FieldType[] = [];
  private readonly copySources = once(() => this.findCopySources());

  constructor(root: ObjectNode) {
    for (const node of descendants(root)) this.nodes.set(node.path, node);
    for (const node of this.nodes.values()) {
      const target = this.nodes.get(aliasTargetOf(node) ?? node.path);
      if (target?.kind === 'field') this.fields.set(node.path, target.field);
      if (node.kind !== 'field') continue;
      for (const subfield of node.field.subfields ?? []) this.fields.set(subfield.name, subfield);
      if (node.field.keyed !== undefined) this.keyed.push(node.field);
    }
  }

  /** An alias gives its target. */
  field(name: string): FieldType | undefined {
    return this.fields.get(name) ?? METADATA_FIELDS.get(name) ?? this.keyOf(name);
  }

  /** A metadata field or a key must be named in full. */
  matching(pattern: string): string[] {
    if (!pattern.includes('*')) return this.field(pattern) === undefined ? [] : [pattern];
    return [...this.fields.keys()].filter(wildcardMatcher(pattern));
  }

  /** The node that defines a name: for an alias its target, for a subfield or a key its owner. */
  definitionOf(name: string): FieldNode | undefined {
    for (let path = name; path !== ''; path = parentPath(path)) {
      const node = this.nodes.get(path);
      const target = node && this.nodes.get(aliasTargetOf(node) ?? path);
      if (target !== undefined) return target.kind === 'field' ? target : undefined;
    }
    return undefined;
  }

  /** Where in `_source` the values of a field come from. */
  sourcePathsOf(name: string): string[] {
    if (this.field(name)?.key !== undefined) return [name];
    let path = this.definitionOf(name)?.path;
    if (path === undefined) return [];
    while (this.nodes.get(parentPath(path))?.kind === 'field') path = parentPath(path);
    return [path, ...(this.copySources().get(path) ?? [])];
  }

  private keyOf(name: string): FieldType | undefined {
    const owner = this.keyed.find((field) => name.startsWith(`${field.name}.`));
    return owner?.keyed?.(name.slice(owner.name.length + 1));
  }

  private findCopySources(): Map<string, string[]> {
    const sources = new Map<string, string[]>();
    for (const node of this.nodes.values()) {
      if (node.kind !== 'field') continue;
      for (const target of node.copyTo) sources.set(target, [...(sources.get(target) ?? []), node.path]);
    }
    return sources;
  }
}

function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('.')));
}
