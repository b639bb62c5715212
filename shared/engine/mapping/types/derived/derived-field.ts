// Subfields that hold a text's tokens in another form: as shingles, or as their prefixes.
import type { Analyzer, Token } from '../../../analysis/analyzer.js';
import { addTerm } from '../../../analysis/term-bytes.js';
import { BARE_TERMS, FIELD_NAMES, type TermSink } from '../../../indexing/document-sink.js';
import type { FieldType, TermCodec } from '../../field-type.js';

export const PREFIX_LENGTH_MAX = 20;
/** Keeps a phrase from matching across two values. */
const POSITION_GAP = 100;

/** Makes its tokens from those of another analyzer. */
export class Derived implements Analyzer {
  constructor(
    private readonly base: Analyzer,
    private readonly derive: (tokens: Token[]) => Token[],
  ) {}

  tokens(text: string, countMax?: number): Token[] {
    return this.derive(this.base.tokens(text)).slice(0, countMax);
  }

  index(text: string, sink: TermSink, firstPosition: number): void {
    for (const { term, position } of this.tokens(text)) addTerm(sink, term, firstPosition + position);
  }
}

export function derivedField(owner: FieldType, suffix: string, analyzer: Analyzer, terms: TermCodec): FieldType {
  const name = `${owner.name}.${suffix}`;
  return {
    name,
    type: owner.type,
    searchable: true,
    hasColumn: false,
    analyzer,
    terms,
    index(value, sink) {
      const own = sink.terms(name, terms.shape);
      analyzer.index(value.toString(), own, own.lastPosition < 0 ? 0 : own.lastPosition + 1 + POSITION_GAP);
      sink.terms(FIELD_NAMES, BARE_TERMS).addText(name);
    },
  };
}

export function withSubfields(owner: FieldType, subfields: readonly FieldType[]): FieldType {
  return {
    ...owner,
    subfields,
    index(value, sink) {
      owner.index(value, sink);
      for (const field of subfields) field.index(value, sink);
    },
  };
}

/** Those of `min` to `max` characters. */
export function prefixesOf(token: Token, min: number, max: number): Token[] {
  let term = '';
  const characters = [...token.term.slice(0, 2 * max)].slice(0, max);
  return characters.map((character) => ({ ...token, term: (term += character) })).slice(min - 1);
}

/** Finds a prefix of such a length as one term of `field`. */
export function prefixLookup(field: () => FieldType, min: number, max: number): TermCodec['prefix'] {
  return (start) => {
    const { length } = [...start];
    return length < min || length > max ? undefined : { field: field(), terms: Buffer.from(start) };
  };
}
