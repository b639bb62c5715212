import type { JsonObject, JsonScalar } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import type { Settings } from '#shared/settings/setting.js';
import { readNode } from '../definition/read-node.js';
import { nodeToJson } from '../definition/to-json.js';
import { checkFieldCount, checkPath } from '../limits.js';
import type { MappingAdditions } from '../mapping.js';
import { checkNestedCount, isNestedNode } from '../relations.js';
import { childPath, descendants, type MappingNode, type MappingTree, type ObjectNode } from '../tree.js';
import { dynamicDefinition } from './dynamic-field.js';

interface Addition {
  readonly parent: ObjectNode;
  readonly name: string;
  readonly node: MappingNode;
  /** The size of the whole mapping with this and the earlier additions. */
  readonly nodeCount: number;
}

/** The fields that a run of documents has added, laid over a mapping that stays as it is. */
export class Additions implements MappingAdditions {
  /** Parents come before their children. */
  private readonly log: Addition[] = [];
  private readonly byParent = new Map<ObjectNode, Map<string, MappingNode>>();

  constructor(
    private readonly tree: MappingTree,
    readonly settings: Settings,
    private readonly mappedNodeCount: number,
  ) {}

  get count(): number {
    return this.log.length;
  }

  child(parent: ObjectNode, name: string): MappingNode | undefined {
    return this.byParent.get(parent)?.get(name);
  }

  /** Maps a field by its first value. Throws if that takes the mapping over a limit. */
  add(parent: ObjectNode, name: string, value: JsonScalar | JsonObject): MappingNode {
    const path = childPath(parent.path, name);
    const node = readNode(path, dynamicDefinition(this.tree, path, name, value), this.settings);
    const added = [node, ...descendants(node)];
    const nodeCount = (this.log.at(-1)?.nodeCount ?? this.mappedNodeCount) + added.length;
    checkFieldCount(nodeCount, this.settings);
    for (const each of added) checkPath(each, this.settings);
    if (added.some(isNestedNode)) {
      const earlier = this.log.flatMap((addition) => [addition.node, ...descendants(addition.node)]);
      checkNestedCount([...descendants(this.tree.root), ...earlier, ...added], this.settings);
    }

    this.log.push({ parent, name, node, nodeCount });
    this.byParent.set(parent, (this.byParent.get(parent) ?? new Map<string, MappingNode>()).set(name, node));
    return node;
  }

  /** Takes back all but the first `count` additions. */
  truncate(count: number): void {
    for (const { parent, name, node } of this.log.splice(count)) {
      this.byParent.get(parent)?.delete(name);
      if (node.kind === 'object') this.byParent.delete(node);
    }
  }

  toJson(): JsonObject | undefined {
    if (this.log.length === 0) return undefined;
    const mapping: JsonObject = {};
    for (const { parent, name, node } of this.log) {
      const parentJson = parent.path === '' ? mapping : parent.path.split('.').reduce(propertyOf, mapping);
      setMember(objectMember(parentJson, 'properties'), name, nodeToJson(node));
    }
    return mapping;
  }
}

function propertyOf(object: JsonObject, name: string): JsonObject {
  return objectMember(objectMember(object, 'properties'), name);
}

/** Creates the member if it is missing. */
function objectMember(object: JsonObject, key: string): JsonObject {
  if (memberOf(object, key) === undefined) setMember(object, key, {});
  return object[key] as JsonObject;
}
