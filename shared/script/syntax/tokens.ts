import { SyntaxFault } from '../errors.js';

export interface Token {
  readonly kind: 'word' | 'number' | 'string' | 'regex' | 'symbol' | 'end';
  /** As it is written. */
  readonly text: string;
  readonly at: number;
}

export const REGEXES_MAX = 64;

const BLANK = /\s+|\/\/.*|\/\*[^]*?\*\//y;
const REGEX = /\/(?:[^/\\\n]|\\.)+\/[cilmsUux]*/y;
const SHAPES = [
  ['word', /Map\.Entry\b|[A-Za-z_]\w*/y],
  ['number', /0[xX][\da-fA-F]+[lL]?|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?[lLfFdD]?/y],
  ['string', /"(?:[^"\\]|\\["\\])*"|'(?:[^'\\]|\\['\\])*'/y],
  ['symbol', /[=!]==|==~|=~|->|::|\?[.:]|&&|\|\||\+\+|--|(?:>>>|<<|>>|[-+*/%&|^<>=!])=?|[{}[\]().,;?:~]/y],
] as const;

/** The tokens of a source, and a place among them. */
export class Tokens {
  private readonly all: Token[] = [];
  private position = 0;

  constructor(source: string) {
    for (let at = 0; at < source.length;) {
      const blank = matchAt(BLANK, source, at);
      if (blank === undefined) this.all.push(tokenAt(source, at, this.all.at(-1)));
      at += (blank ?? this.all[this.all.length - 1].text).length;
    }
    const extra = this.all.filter(({ kind }) => kind === 'regex').at(REGEXES_MAX);
    if (extra !== undefined) throw new SyntaxFault(`a script has at most [${REGEXES_MAX}] regexes.`, extra.at);
    this.all.push({ kind: 'end', text: '<EOF>', at: source.length });
  }

  peek(ahead = 0): Token {
    return this.all[Math.min(this.position + ahead, this.all.length - 1)];
  }

  is(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  next(): Token {
    const token = this.peek();
    this.position++;
    return token;
  }

  accept(text: string): boolean {
    if (!this.is(text)) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`['${text}']`);
  }

  word(): string {
    if (this.peek().kind !== 'word') throw this.unexpected('a name');
    return this.next().text;
  }

  /** Items between commas, up to and including `closer`. */
  list<Item>(closer: string, item: () => Item): Item[] {
    const items: Item[] = [];
    if (this.accept(closer)) return items;
    do items.push(item());
    while (this.accept(','));
    this.expect(closer);
    return items;
  }

  unexpected(expected: string): SyntaxFault {
    const { kind, text, at } = this.peek();
    const found = kind === 'end' ? 'end of script' : `token ['${text}']`;
    return new SyntaxFault(`unexpected ${found}, was expecting ${expected}.`, at);
  }
}

function tokenAt(source: string, at: number, previous: Token | undefined): Token {
  if (source.startsWith('/*', at)) throw new SyntaxFault('the comment is not closed.', at);
  const regex = endsOperand(previous) ? undefined : matchAt(REGEX, source, at);
  if (regex !== undefined) return { kind: 'regex', text: regex, at };
  for (const [kind, shape] of SHAPES) {
    const text = matchAt(shape, source, at);
    if (text !== undefined) return { kind, text, at };
  }
  const hint = `'"`.includes(source[at])
    ? ' A string must be closed, and may escape only its quote and the backslash.'
    : '';
  throw new SyntaxFault(`unexpected character [${source[at]}].${hint}`, at);
}

/** After an operand a slash divides. Anywhere else it opens a regex. */
function endsOperand(token: Token | undefined): boolean {
  if (token === undefined || token.text === 'return') return false;
  return token.kind !== 'symbol' || [')', ']', '++', '--'].includes(token.text);
}

function matchAt(shape: RegExp, source: string, at: number): string | undefined {
  shape.lastIndex = at;
  return shape.exec(source)?.[0];
}
