import { hasType, PleiadError } from '#shared/errors/error.js';
import { isExactNumber, isObject, type Json, type JsonObject, type JsonScalar } from '#shared/json/json.js';
import { checkDepth, checkNesting } from '#shared/json/parse.js';
import type { DocumentSink } from '../../indexing/document-sink.js';
import { splitName } from '../definition/read-node.js';
import { mapperParsing } from '../errors.js';
import { isMetadataField, refuseInDocument } from '../metadata.js';
import { checkTimestamp } from '../timestamp.js';
import {
  childPath,
  type Dynamic,
  type FieldNode,
  type MappingNode,
  nameOf,
  type NestedOptions,
  type ObjectNode,
} from '../tree.js';
import type { Additions } from './additions.js';
import { indexValue, isStructure, type Origin } from './index-value.js';
import { NestedDocuments } from './nested-documents.js';
import { type Container, SourceDocument } from './source-document.js';

/**
 * Walks one document along the mapping. A value is passed as its `holder` and `key`, so that it can be read again
 * once its spelling has been restored.
 */
export class DocumentParser {
  private document!: SourceDocument;
  private origin!: Origin;
  private depth = 0;
  /** A copy is not copied on. */
  private isCopying = false;
  /** Unset until a nested object is met. */
  private nested: NestedDocuments | undefined;

  constructor(
    private readonly root: ObjectNode,
    private readonly id: string,
    private readonly sink: DocumentSink,
    private readonly additions: Additions,
  ) {}

  parse(source: Buffer, requiresTimestamp = false): void {
    this.document = new SourceDocument(source);
    this.origin = { id: this.id, root: this.document.root };
    if (requiresTimestamp) checkTimestamp(this.document.root);
    const additionsBefore = this.additions.count;
    try {
      this.object(this.root, this.document.root, 'true');
      this.nested?.finish(this.sink);
    } catch (error) {
      this.additions.truncate(additionsBefore);
      throw hasType(error, 'json_parse_exception') ? mapperParsing('failed to parse', error) : error;
    }
  }

  private object(node: ObjectNode, value: Json, inherited: Dynamic): void {
    if (node.enabled === false) return checkNesting(value, this.depth);
    if (!isObject(value)) {
      throw mapperParsing(
        `object mapping for [${node.path}] tried to parse field [${nameOf(node)}] as object, but found a concrete value`,
      );
    }
    checkDepth(this.depth++);
    const dynamic = node.dynamic ?? inherited;
    if (node.nested === undefined) this.members(node, value, dynamic);
    else this.nest(node.path, node.nested, () => this.members(node, value, dynamic));
    this.depth--;
  }

  private members(node: ObjectNode, object: JsonObject, dynamic: Dynamic): void {
    for (const key in object) this.member(node, key, object as Container, key, dynamic);
  }

  private nest(path: string, options: NestedOptions, walk: () => void): void {
    this.nested ??= new NestedDocuments(this.additions.settings, (node, value) => this.index(node, value));
    this.nested.within(path, options, walk);
  }

  private member(parent: ObjectNode, name: string, holder: Container, key: string | number, dynamic: Dynamic): void {
    const node = parent.children.get(name) ?? this.additions.child(parent, name);
    if (node === undefined) this.unmapped(parent, name, holder, key, dynamic);
    else this.value(node, holder, key, dynamic);
  }

  private value(node: MappingNode, holder: Container, key: string | number, dynamic: Dynamic): void {
    const value = holder[key];
    if (Array.isArray(value) && !isOneValue(node, value))
      this.eachItem(value, (items, i) => this.value(node, items, i, dynamic));
    else if (node.kind === 'field') this.field(node, holder, key);
    else if (value !== null) this.object(node, value, dynamic);
  }

  private eachItem(items: Json[], visit: (items: Container, index: number) => void): void {
    checkDepth(this.depth++);
    for (let i = 0; i < items.length; i++) visit(items as unknown as Container, i);
    this.depth--;
  }

  private field(node: FieldNode, holder: Container, key: string | number): void {
    let value = holder[key];
    if (typeof value === 'number' && (node.readsSpelling || Math.abs(value) > Number.MAX_SAFE_INTEGER)) {
      this.document.restoreSpellings();
      value = holder[key];
    }
    if (isStructure(value)) {
      checkNesting(value, this.depth);
      if (node.field.structured?.readsSpelling) this.document.restoreSpellings();
    }
    if (this.nested === undefined) this.index(node, value);
    else this.nested.add(node, value);
    if (node.copyTo.length > 0 && !this.isCopying) this.copy(node, holder, key);
  }

  private index(node: FieldNode, value: Json): void {
    indexValue(node, value, this.sink, this.origin);
  }

  private copy(node: FieldNode, holder: Container, key: string | number): void {
    this.isCopying = true;
    for (const target of node.copyTo) this.member(this.root, target, holder, key, this.root.dynamic ?? 'true');
    this.isCopying = false;
  }

  private unmapped(parent: ObjectNode, name: string, holder: Container, key: string | number, dynamic: Dynamic): void {
    const names = splitDocumentName(name);
    if (isMetadataField(childPath(parent.path, names[0]))) refuseInDocument(names[0]);
    if (names.length > 1) return this.dotted(parent, names, holder, key, dynamic);

    const value = holder[key];
    if (!mayAdd(parent, name, dynamic) || value === null) return checkNesting(value, this.depth);
    if (Array.isArray(value) && (typeof value[0] === 'number' || isExactNumber(value[0]))) {
      // A template may make it a point or a vector, which takes the array whole.
      this.document.restoreSpellings();
      return this.value(this.additions.add(parent, name, value[0] as JsonScalar), holder, key, dynamic);
    }
    if (Array.isArray(value)) return this.eachItem(value, (items, i) => this.member(parent, name, items, i, dynamic));
    if (typeof value === 'number') this.document.restoreSpellings();
    this.value(this.additions.add(parent, name, holder[key] as JsonScalar | JsonObject), holder, key, dynamic);
  }

  /** `{"a.b": 1}` is `{"a": {"b": 1}}`. */
  private dotted(parent: ObjectNode, names: string[], holder: Container, key: string | number, dynamic: Dynamic): void {
    for (const [i, name] of names.slice(0, -1).entries()) {
      let node = parent.children.get(name) ?? this.additions.child(parent, name);
      if (node === undefined && mayAdd(parent, name, dynamic)) node = this.additions.add(parent, name, {});
      if (node?.kind === 'field') {
        throw mapperParsing(
          `Could not dynamically add mapping for field [${names.join('.')}]. ` +
            `Existing mapping for [${node.path}] must be of type object but found [${node.field.type}].`,
        );
      }
      if (node === undefined || node.enabled === false) return checkNesting(holder[key], this.depth);
      parent = node;
      dynamic = node.dynamic ?? dynamic;
      if (node.nested === undefined || this.isCopying) continue;
      return this.nest(node.path, node.nested, () => this.dotted(parent, names.slice(i + 1), holder, key, dynamic));
    }
    this.member(parent, names[names.length - 1], holder, key, dynamic);
  }
}

function isOneValue(node: MappingNode, array: Json[]): boolean {
  return node.kind === 'field' && node.field.structured?.isOneValue?.(array) === true;
}

function mayAdd(parent: ObjectNode, name: string, dynamic: Dynamic): boolean {
  if (dynamic !== 'strict') return dynamic === 'true';
  const reason = `mapping set to strict, dynamic introduction of [${name}] within [${parent.path || '_doc'}] is not allowed`;
  throw new PleiadError(400, 'strict_dynamic_mapping_exception', reason);
}

function splitDocumentName(key: string): string[] {
  try {
    return splitName(key);
  } catch (error) {
    throw mapperParsing('failed to parse', error as PleiadError);
  }
}
