import type { JsonObject } from '#shared/json/json.js';
import { filterSource } from '#shared/json/path-filter.js';
import { Settings } from '#shared/settings/setting.js';
import type { Analyzer } from '../analysis/analyzer.js';
import { analysisOf } from '../analysis/index-analysis.js';
import type { DocumentSink } from '../indexing/document-sink.js';
import type { Workspace } from '../kernels/workspace.js';
import { readMapping } from './definition/read-mapping.js';
import { mappingToJson } from './definition/to-json.js';
import { Additions } from './document/additions.js';
import { Relations } from './relations.js';
import { DocumentParser } from './document/document-parser.js';
import { JsonCursor } from './document/json-cursor.js';
import { PlainParser } from './document/plain-parser.js';
import { FieldNames } from './field-names.js';
import type { FieldType } from './field-type.js';
import type { Mapping, MappingAdditions } from './mapping.js';
import { TIMESTAMP_FIELD } from './timestamp.js';
import type { MappingTree } from './tree.js';

/** Throws if the mapping is not valid. The limits on its size apply when it changes, in `mergeMappings`. */
export function compileMapping(json: JsonObject, settings: Settings = Settings.EMPTY): Mapping {
  return new CompiledMapping(readMapping(json, settings), settings);
}

class CompiledMapping implements Mapping {
  readonly routingRequired: boolean;
  readonly sourceEnabled: boolean;
  readonly relations: Relations;
  readonly names: FieldNames;
  private readonly constants: FieldType[] = [];

  constructor(
    private readonly tree: MappingTree,
    readonly settings: Settings,
  ) {
    this.relations = new Relations(tree.root);
    this.routingRequired = tree.routingRequired ?? false;
    this.sourceEnabled = tree.source?.enabled ?? true;
    this.names = new FieldNames(tree.root);
    for (const node of this.names.nodes.values()) {
      if (node.kind === 'field' && node.field.constant !== undefined) this.constants.push(node.field);
    }
  }

  field(name: string): FieldType | undefined {
    return this.names.field(name);
  }

  fieldsMatching(pattern: string): FieldType[] {
    return [...new Set(this.names.matching(pattern).map((name) => this.field(name)!))];
  }

  analyzer(name: string): Analyzer {
    return analysisOf(this.settings).analyzers.get(name);
  }

  parse(id: string, source: Buffer, sink: DocumentSink, additions: MappingAdditions): Buffer {
    this.addConstants(sink);
    new DocumentParser(this.tree.root, id, sink, additions as Additions).parse(source, this.tree.timestampRequired);
    const pruning = this.tree.source;
    if (pruning === undefined) return source;
    return pruning.enabled ? filterSource(source, pruning.includes, pruning.excludes) : Buffer.alloc(0);
  }

  plainParser(documents: Buffer, workspace: Workspace): PlainParser | undefined {
    const { root, source, timestampRequired } = this.tree;
    if (source !== undefined || root.enabled === false) return undefined;
    const required = timestampRequired ? root.children.get(TIMESTAMP_FIELD) : undefined;
    return new PlainParser(root, required, this.addConstants, new JsonCursor(documents, workspace));
  }

  newAdditions(): MappingAdditions {
    return new Additions(this.tree, this.settings, this.names.nodes.size);
  }

  toJson(): JsonObject {
    return mappingToJson(this.tree);
  }

  private readonly addConstants = (sink: DocumentSink): void => {
    for (const { name, terms, constant } of this.constants) sink.terms(name, terms!.shape).addText(constant!);
  };
}
