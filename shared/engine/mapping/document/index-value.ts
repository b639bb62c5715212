import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isExactNumber, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { TERM_TOO_LONG } from '../../analysis/term-bytes.js';
import { BARE_TERMS, type DocumentSink, FIELD_NAMES } from '../../indexing/document-sink.js';
import { mapperParsing } from '../errors.js';
import { IGNORED } from '../metadata.js';
import type { FieldNode } from '../tree.js';

const PREVIEW_LENGTH_MAX = 256;

/** The document that a value is from. */
export interface Origin {
  readonly id: string;
  /** Only structured fields look at it. */
  readonly root?: JsonObject;
}

/** Gives one value to a field and to its multi-fields. */
export function indexValue(node: FieldNode, given: Json, sink: DocumentSink, origin: Origin): void {
  const value = given ?? node.nullValue;
  const { field, multiFields } = node;
  if (isStructure(value) && field.structured === undefined) {
    throw badValue(node, value, origin, illegalArgument('expected a value, but found an object'));
  }
  try {
    if (isStructure(value)) field.structured?.index(value, sink, origin.root);
    else if (value !== undefined) field.index(value, sink, origin.root);
  } catch (error) {
    if (!(error instanceof PleiadError) || error.status !== 400) throw error;
    if (!node.ignoreMalformed) throw badValue(node, given, origin, error);
    sink.terms(IGNORED, BARE_TERMS).addText(node.path);
    sink.terms(FIELD_NAMES, BARE_TERMS).addText(IGNORED);
  }
  for (let i = 0; i < multiFields.length; i++) {
    const isPlain = multiFields[i].field.structured === undefined;
    const parts = isPlain && isObject(given) ? field.structured?.plainValues?.(given) : undefined;
    if (parts === undefined) indexValue(multiFields[i], given, sink, origin);
    else for (const part of parts) indexValue(multiFields[i], part, sink, origin);
  }
}

export function isStructure(value: Json | undefined): value is JsonObject | Json[] {
  return typeof value === 'object' && value !== null && !isExactNumber(value);
}

function badValue({ path, field }: FieldNode, value: Json, { id }: Origin, cause: PleiadError): PleiadError {
  if (cause.type === TERM_TOO_LONG) {
    return illegalArgument(`Document contains at least one immense term in field="${path}"`, cause);
  }
  const preview = (typeof value === 'string' ? value : stringify(value)).slice(0, PREVIEW_LENGTH_MAX);
  const where = `field [${path}] of type [${field.type}] in document with id '${id}'`;
  return mapperParsing(`failed to parse ${where}. Preview of field's value: '${preview}'`, cause);
}
