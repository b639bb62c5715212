import { illegalArgument } from '#shared/errors/common.js';
import type { Settings } from '#shared/settings/setting.js';
import { mappingSettings } from './settings.js';
import { descendants, type FieldNode, type MappingNode, type ObjectNode } from './tree.js';
import { JoinField } from './types/join.js';

/** How a mapping ties documents together: by nesting them, or by a join field. */
export class Relations {
  readonly join: JoinField | undefined;
  private readonly objects = new Map<string, ObjectNode>();

  constructor(root: ObjectNode) {
    for (const node of descendants(root)) {
      if (node.kind === 'object') this.objects.set(node.path, node);
      else if (node.field instanceof JoinField) this.join ??= node.field;
    }
  }

  get hasNested(): boolean {
    return [...this.objects.keys()].some((path) => this.isNested(path));
  }

  isObject(path: string): boolean {
    return this.objects.has(path);
  }

  isNested(path: string): boolean {
    return this.objects.get(path)?.nested !== undefined;
  }

  /** The path of the nested documents that hold a field or an object. Empty if the root does. */
  holderOf(name: string): string {
    let path = name;
    do path = path.slice(0, Math.max(0, path.lastIndexOf('.')));
    while (path !== '' && !this.isNested(path));
    return path;
  }
}

/** Whether `name` lies below the object at `path`, which is empty for the root. */
export function isBelow(name: string, path: string): boolean {
  return path === '' || name.startsWith(`${path}.`);
}

/** Throws if a mapping that has changed would break the relations of its documents. */
export function checkRelations(before: ObjectNode, after: ObjectNode, settings: Settings): void {
  const nodes = [...descendants(after)];
  const relations = new Relations(after);
  checkNestedCount(nodes, settings);
  for (const node of nodes) if (node.kind === 'field') checkField(node, relations);
  new Relations(before).join?.checkSuccessor(relations.join);
}

export function checkNestedCount(nodes: readonly MappingNode[], settings: Settings): void {
  const count = nodes.filter(isNestedNode).length;
  const limit = settings.get(mappingSettings.nestedFieldsMax);
  if (count > limit) throw illegalArgument(`Limit of nested fields [${limit}] has been exceeded`);
}

export function isNestedNode(node: MappingNode): boolean {
  return node.kind === 'object' && node.nested !== undefined;
}

function checkField({ path, field, copyTo, multiFields }: FieldNode, relations: Relations): void {
  const holder = relations.holderOf(path);
  for (const target of copyTo.map((name) => relations.holderOf(name))) {
    if (isBelow(path, target)) continue;
    throw illegalArgument(
      'Illegal combination of [copy_to] and [nested] mappings: [copy_to] may only copy data to the current nested ' +
        `document or any of its parents, not from nested object [${holder || 'null'}] to [${target}]`,
    );
  }
  if (multiFields.some((node) => node.field instanceof JoinField)) {
    throw illegalArgument(`a join field cannot be a multi-field, as of [${path}]`);
  }
  if (!(field instanceof JoinField)) return;
  if (path.includes('.'))
    throw illegalArgument(`join field [${path}] cannot be added inside an object or in a multi-field`);
  if (field !== relations.join) {
    throw illegalArgument(
      `Only one [parent-join] field can be defined per index, got [${relations.join?.name}, ${path}]`,
    );
  }
}
