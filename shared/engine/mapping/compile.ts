import type { JsonObject } from '#shared/json/json.js';
import { filterSource } from '#shared/json/path-filter.js';
import { Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { Analyzer } from '../analysis/analyzer.js';
import { analyzers } from '../analysis/registry.js';
import type { DocumentSink } from '../indexing/document-sink.js';
import { readMapping } from './definition/read-mapping.js';
import { mappingToJson } from './definition/to-json.js';
import { Additions } from './document/additions.js';
import { DocumentParser } from './document/document-parser.js';
import type { FieldType } from './field-type.js';
import type { Mapping, MappingAdditions } from './mapping.js';
import { METADATA_FIELDS } from './metadata.js';
import { descendants, type MappingTree } from './tree.js';

/** Throws if the mapping is not valid. The limits on its size apply when it changes, in `mergeMappings`. */
export function compileMapping(json: JsonObject, settings: Settings = Settings.EMPTY): Mapping {
  return new CompiledMapping(readMapping(json, settings), settings);
}

class CompiledMapping implements Mapping {
  readonly routingRequired: boolean;
  readonly sourceEnabled: boolean;
  private readonly fields = new Map<string, FieldType>();
  private readonly nodeCount: number = 0;

  constructor(
    private readonly tree: MappingTree,
    readonly settings: Settings,
  ) {
    this.routingRequired = tree.routingRequired ?? false;
    this.sourceEnabled = tree.source?.enabled ?? true;
    for (const node of descendants(tree.root)) {
      this.nodeCount++;
      if (node.kind === 'field') this.fields.set(node.path, node.field);
    }
  }

  field(name: string): FieldType | undefined {
    return this.fields.get(name) ?? METADATA_FIELDS.get(name);
  }

  fieldsMatching(pattern: string): FieldType[] {
    const named = this.field(pattern);
    if (named !== undefined && !pattern.includes('*')) return [named];
    const matches = wildcardMatcher(pattern);
    return [...this.fields.values()].filter((field) => matches(field.name));
  }

  analyzer(name: string): Analyzer {
    return analyzers.resolve(name);
  }

  parse(id: string, source: Buffer, sink: DocumentSink, additions: MappingAdditions): Buffer {
    new DocumentParser(this.tree.root, id, sink, additions as Additions).parse(source);
    const pruning = this.tree.source;
    if (pruning === undefined) return source;
    return pruning.enabled ? filterSource(source, pruning.includes, pruning.excludes) : Buffer.alloc(0);
  }

  newAdditions(): MappingAdditions {
    return new Additions(this.tree, this.settings, this.nodeCount);
  }

  toJson(): JsonObject {
    return mappingToJson(this.tree);
  }
}
