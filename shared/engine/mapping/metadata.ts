// The fields that every document has, as queries, sorts and aggregations see them. The engine writes them, not `_source`.
import { BARE_TERMS, FIELD_NAMES } from '../indexing/document-sink.js';
import {
  ID,
  INDEX,
  NESTED_OFFSET,
  NESTED_PARENT,
  NESTED_PATH,
  NESTED_STORED,
  PRIMARY_TERM,
  ROUTING,
  SEQ_NO,
  VERSION,
} from '../segment/metadata-fields.js';
import { mapperParsing } from './errors.js';
import type { FieldType } from './field-type.js';
import { longCodec } from './types/integer.js';
import { textTerms } from './types/text-terms.js';

/** Holds, as bare terms, the names of the fields in which a document had a malformed value. */
export const IGNORED = '_ignored';

const terms = { terms: textTerms(BARE_TERMS) };
const column = { hasColumn: true, numbers: longCodec };

export const METADATA_FIELDS: ReadonlyMap<string, FieldType> = new Map([
  metadataField(ID, terms),
  metadataField(ROUTING, terms),
  metadataField(IGNORED, terms),
  metadataField(SEQ_NO, column),
  metadataField(PRIMARY_TERM, column),
  metadataField(VERSION, column),
  metadataField(INDEX, {}),
]);

const RESERVED_NAMES = new Set([
  ...METADATA_FIELDS.keys(),
  FIELD_NAMES,
  '_source',
  '_type',
  NESTED_PATH,
  NESTED_PARENT,
  NESTED_OFFSET,
  NESTED_STORED,
]);

export function isMetadataField(path: string): boolean {
  return RESERVED_NAMES.has(path);
}

export function refuseInDocument(name: string): never {
  throw mapperParsing(
    `Field [${name}] is a metadata field and cannot be added inside a document. Use the index API request parameters.`,
  );
}

function metadataField(name: string, storage: Partial<FieldType>): [string, FieldType] {
  return [
    name,
    { name, type: name, searchable: true, hasColumn: false, index: () => refuseInDocument(name), ...storage },
  ];
}
