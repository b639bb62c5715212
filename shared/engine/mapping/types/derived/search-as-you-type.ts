import type { Token } from '../../../analysis/analyzer.js';
import type { FieldParameters } from '../../definition/parameters.js';
import { mapperParsing } from '../../errors.js';
import type { FieldType, TermCodec } from '../../field-type.js';
import { textTerms } from '../text-terms.js';
import { textField } from '../text.js';
import { Derived, derivedField, PREFIX_LENGTH_MAX, prefixesOf, prefixLookup, withSubfields } from './derived-field.js';

const SHINGLE_SIZES = [2, 3, 4];

/**
 * Text, with a subfield for each size of shingle (`_2gram`) and one for the prefixes of the largest (`_index_prefix`).
 * Every word starts one of those, so any short prefix of a word or a shingle is a single term there.
 */
export function searchAsYouTypeField(parameters: FieldParameters): FieldType {
  const text = textField(parameters);
  const sizeMax = parameters.count('max_shingle_size', 3);
  if (!SHINGLE_SIZES.includes(sizeMax)) {
    throw mapperParsing(`[max_shingle_size] must be at least [2] and at most [4], got [${sizeMax}]`);
  }
  if (parameters.boolean('doc_values', false)) {
    throw mapperParsing(`Cannot set [doc_values] on field [${text.name}] of type [${text.type}]`);
  }
  for (const key of ['doc_values', 'max_shingle_size']) parameters.showAlways(key);
  const { analyzer, terms } = text;
  if (analyzer === undefined || terms?.searchAnalyzer === undefined) return text;
  const { searchAnalyzer, shape } = terms;

  const prefix = prefixLookup(() => prefixes, 1, PREFIX_LENGTH_MAX);
  const shingleTerms = (size: number, norms: boolean): TermCodec => ({
    ...textTerms({ ...shape, norms }, new Derived(searchAnalyzer, (tokens) => shinglesOf(tokens, size))),
    prefix,
  });
  const shingles = SHINGLE_SIZES.filter((size) => size <= sizeMax).map((size) => {
    const shingler = new Derived(analyzer, (tokens) => shinglesOf(tokens, size));
    return derivedField(text, `_${size}gram`, shingler, shingleTerms(size, shape.norms));
  });
  const prefixer = new Derived(analyzer, (tokens) =>
    prefixesOf(shinglesOf(tokens, sizeMax, 'padded'), 1, PREFIX_LENGTH_MAX),
  );
  const prefixes: FieldType = derivedField(text, '_index_prefix', prefixer, shingleTerms(sizeMax, false));
  return withSubfields({ ...text, terms: { ...terms, prefix } }, [...shingles, prefixes]);
}

/**
 * Each token with those at the next positions. Where a stop word left a gap, a shingle has an empty word. If `padded`,
 * so do those that run off the end. Of several tokens at one position, the first continues a shingle.
 */
function shinglesOf(tokens: readonly Token[], size: number, ending?: 'padded'): Token[] {
  const byPosition = new Map(tokens.toReversed().map((token) => [token.position, token]));
  const lastPosition = tokens.at(-1)?.position ?? 0;
  const starts = ending === 'padded' ? tokens : tokens.filter(({ position }) => position + size - 1 <= lastPosition);
  return starts.map(({ term, position, startOffset, endOffset }) => {
    for (let next = position + 1; next < position + size; next++) {
      term += ` ${byPosition.get(next)?.term ?? ''}`;
      endOffset = byPosition.get(next)?.endOffset ?? endOffset;
    }
    return { term, position, startOffset, endOffset, type: 'shingle' };
  });
}
