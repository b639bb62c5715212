import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { asBuffer } from '../../encoding/byte-reader.js';
import { BARE_TERMS, FIELD_NAMES } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, TermCodec } from '../field-type.js';
import { encodeBounds } from './text-terms.js';

const BASE64 = /^[A-Za-z0-9+/\s]*={0,2}$/;

const terms: TermCodec = {
  shape: { ...BARE_TERMS, ordinals: true },
  textual: false,
  exact: decode,
  range: (bounds) => encodeBounds(bounds, decode),
  display: (term) => asBuffer(term).toString('base64'),
};

/** Bytes in Base64. With doc values, each value is a term, so it has a term's limit on length. */
export function binaryField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const stored = parameters.boolean('store', false);
  const hasColumn = parameters.boolean('doc_values', false);
  return {
    name,
    type,
    searchable: false,
    hasColumn,
    terms: hasColumn ? terms : undefined,
    index(value, sink) {
      if (!stored && !hasColumn) return;
      const bytes = decode(value);
      if (stored) sink.store(name, terms.display(bytes));
      if (hasColumn) sink.terms(name, terms.shape).add(bytes, bytes.length, 0);
      else sink.terms(FIELD_NAMES, BARE_TERMS).addText(name);
    },
  };
}

function decode(value: JsonScalar): Buffer {
  if (typeof value === 'string' && BASE64.test(value.trimEnd())) return Buffer.from(value, 'base64');
  throw illegalArgument('a binary value must be a string in Base64');
}
