import type { Analyzer, Token } from '../../analysis/analyzer.js';
import { addTerm } from '../../analysis/term-bytes.js';
import { BARE_TERMS, FIELD_NAMES, type TermSink, type TermsShape } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType, TermCodec } from '../field-type.js';
import { textTerms } from './text-terms.js';
import { POSITION_GAP_DEFAULT, textField } from './text.js';

const SHINGLE_SIZES = [2, 3, 4];
const PREFIX_LENGTH_MAX = 20;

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
  parameters.showAlways('max_shingle_size');
  const { analyzer, terms } = text;
  if (analyzer === undefined || terms?.searchAnalyzer === undefined) return text;
  const { searchAnalyzer } = terms;

  const prefix: TermCodec['prefix'] = (start) =>
    start === '' || start.length > PREFIX_LENGTH_MAX ? undefined : { field: prefixes, terms: Buffer.from(start) };
  const subfield = (suffix: string, shape: TermsShape, derive: Derivation, size: number): FieldType => ({
    ...derivedField(text, suffix, shape, new Derived(analyzer, derive)),
    terms: { ...textTerms(shape, new Derived(searchAnalyzer, (tokens) => shinglesOf(tokens, size))), prefix },
  });
  const shingles = SHINGLE_SIZES.filter((size) => size <= sizeMax).map((size) =>
    subfield(`_${size}gram`, terms.shape, (tokens) => shinglesOf(tokens, size), size),
  );
  const prefixesOfShingles: Derivation = (tokens) => shinglesOf(tokens, sizeMax, 'padded').flatMap(prefixesOf);
  const prefixShape = { ...terms.shape, norms: false };
  const prefixes: FieldType = subfield('_index_prefix', prefixShape, prefixesOfShingles, sizeMax);
  const subfields = [...shingles, prefixes];

  return {
    ...text,
    terms: { ...terms, prefix },
    subfields,
    index(value, sink) {
      text.index(value, sink);
      for (const field of subfields) field.index(value, sink);
    },
  };
}

function derivedField(text: FieldType, suffix: string, shape: TermsShape, analyzer: Analyzer): FieldType {
  const name = `${text.name}.${suffix}`;
  return {
    name,
    type: text.type,
    searchable: true,
    hasColumn: false,
    analyzer,
    index(value, sink) {
      const terms = sink.terms(name, shape);
      analyzer.index(
        value.toString(),
        terms,
        terms.lastPosition < 0 ? 0 : terms.lastPosition + 1 + POSITION_GAP_DEFAULT,
      );
      sink.terms(FIELD_NAMES, BARE_TERMS).addText(name);
    },
  };
}

type Derivation = (tokens: Token[]) => Token[];

/** Makes its tokens from those of another analyzer. */
class Derived implements Analyzer {
  constructor(
    private readonly base: Analyzer,
    private readonly derive: Derivation,
  ) {}

  tokens(text: string, countMax?: number): Token[] {
    return this.derive(this.base.tokens(text)).slice(0, countMax);
  }

  index(text: string, sink: TermSink, firstPosition: number): void {
    for (const { term, position } of this.tokens(text)) addTerm(sink, term, firstPosition + position);
  }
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

function prefixesOf(token: Token): Token[] {
  let term = '';
  return [...token.term].slice(0, PREFIX_LENGTH_MAX).map((character) => ({ ...token, term: (term += character) }));
}
