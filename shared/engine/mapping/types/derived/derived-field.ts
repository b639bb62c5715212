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
    private readonly derive: (tokens: Token[]) => Iterable<Token>,
  ) {}

  tokens(text: string, countMax = Infinity): Token[] {
    const tokens: Token[] = [];
    for (const token of this.derive(this.base.tokens(text))) {
      if (tokens.length >= countMax) break;
      tokens.push(token);
    }
    return tokens;
  }

  index(text: string, sink: TermSink, firstPosition: number): void {
    for (const { term, position } of this.derive(this.base.tokens(text))) addTerm(sink, term, firstPosition + position);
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

/** Those of `min` to `max` characters. They are many, so they are made as they are taken. */
export function* prefixesOf(tokens: Iterable<Token>, min: number, max: number): Iterable<Token> {
  for (const token of tokens) {
    let [term, length] = ['', 0];
    for (const character of token.term) {
      term += character;
      if (++length >= min) yield { ...token, term };
      if (length === max) break;
    }
  }
}

/** Finds a prefix of such a length as one term of `field`. */
export function prefixLookup(field: () => FieldType, min: number, max: number): TermCodec['prefix'] {
  return (start) => {
    const { length } = [...start];
    return length < min || length > max ? undefined : { field: field(), terms: Buffer.from(start) };
  };
}
