import type { JsonScalar } from '#shared/json/json.js';
import type { Analyzer } from '../../analysis/analyzer.js';
import type { TermsShape } from '../../indexing/document-sink.js';
import type { Bounds, TermCodec, TermRange } from '../field-type.js';

/** Terms that are UTF-8 text. */
export function textTerms(shape: TermsShape, searchAnalyzer?: Analyzer): TermCodec {
  const encode = (value: JsonScalar): Buffer => Buffer.from(value.toString());
  return {
    shape,
    textual: true,
    searchAnalyzer,
    exact: encode,
    range: (bounds) => encodeBounds(bounds, encode),
    display: (term) => Buffer.from(term.buffer, term.byteOffset, term.length).toString(),
  };
}

/** A request's values are normalized as the documents' were. */
export function normalizedTerms(shape: TermsShape, normalize: (text: string) => string): TermCodec {
  const encode = (value: JsonScalar): Buffer => Buffer.from(normalize(value.toString()));
  return { ...textTerms(shape), normalize, exact: encode, range: (bounds) => encodeBounds(bounds, encode) };
}

export function encodeBounds(bounds: Bounds, encode: (value: JsonScalar) => Uint8Array): TermRange {
  return {
    lower: bounds.lower === undefined ? undefined : encode(bounds.lower),
    upper: bounds.upper === undefined ? undefined : encode(bounds.upper),
    includeLower: bounds.includeLower,
    includeUpper: bounds.includeUpper,
  };
}
