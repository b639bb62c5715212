import type { JsonObject } from '#shared/json/json.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Analyzer } from '../analysis/analyzer.js';
import type { DocumentSink } from '../indexing/document-sink.js';
import type { Workspace } from '../kernels/workspace.js';
import type { PlainParser } from './document/plain-parser.js';
import type { FieldNames } from './field-names.js';
import type { FieldType } from './field-type.js';
import type { Relations } from './relations.js';

/** An index's mapping, ready for use. Immutable. */
export interface Mapping {
  /** The index settings that it was compiled with. */
  readonly settings: Settings;
  readonly routingRequired: boolean;
  readonly sourceEnabled: boolean;
  readonly relations: Relations;

  /** By full path, multi-fields and metadata fields such as `_id` included. */
  field(name: string): FieldType | undefined;
  /** The fields that a name with `*` wildcards matches. A metadata field must be named in full. */
  fieldsMatching(pattern: string): FieldType[];
  /** All that the mapping says of each name, for requests that describe or fetch fields. */
  readonly names: FieldNames;
  /** A built-in analyzer or one of the index's own. Throws if there is none of that name. */
  analyzer(name: string): Analyzer;

  /**
   * Gives `sink` the values of a JSON document, and returns the source to store: `source` itself, unless the mapping
   * prunes it. Throws if the document is refused.
   *
   * A field that is not mapped yet is indexed as dynamic mapping decides, and recorded in `additions`. Later documents
   * that share `additions` see it as mapped. A document that is refused adds nothing.
   */
  parse(id: string, source: Buffer, sink: DocumentSink, additions: MappingAdditions): Buffer;
  /** A quicker way for most of the documents that lie in a buffer. Undefined if it would take none. */
  plainParser(documents: Buffer, workspace: Workspace): PlainParser | undefined;
  newAdditions(): MappingAdditions;
  /** As `GET _mapping` shows it. */
  toJson(): JsonObject;
}

export interface MappingAdditions {
  /** A mapping of the new fields alone. Undefined if there are none. */
  toJson(): JsonObject | undefined;
}
