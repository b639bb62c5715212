// Lucene's classic query syntax, as a tree that knows nothing of mappings.
import { type Kind, lex, type Lexeme, syntaxError, unescape } from './lexer.js';

export type Atom =
  /** `isRun` marks several words with no operator between them. They are analysed together, for synonyms' sake. */
  | { readonly kind: 'text'; readonly text: string; readonly isRun: boolean }
  | { readonly kind: 'phrase'; readonly text: string; readonly slop: number | undefined }
  | { readonly kind: 'fuzzy'; readonly text: string; readonly fuzziness: string | undefined }
  | { readonly kind: 'prefix' | 'wildcard' | 'regexp'; readonly text: string }
  | Range;

export interface Range {
  readonly kind: 'range';
  readonly lower?: string;
  readonly upper?: string;
  readonly includeLower: boolean;
  readonly includeUpper: boolean;
}

export interface Clause {
  /** What joins it to the clause before. */
  readonly conjunction?: 'and' | 'or';
  readonly modifier?: 'plus' | 'minus' | 'not';
  readonly field?: string;
  readonly body: Atom | { readonly kind: 'group'; readonly clauses: readonly Clause[] };
  readonly boost: number;
}

const DEPTH_MAX = 100;
/** Before one of these, a word is no part of a run. */
const BINDING: readonly Kind[] = ['colon', 'star', 'tilde', 'boost', 'and', 'or'];
const RANGE = /^\s*("(?:[^"\\]|\\.)*"|\S+)\s+TO\s+("(?:[^"\\]|\\.)*"|\S+)\s*$/s;

export function parseSyntax(source: string): Clause[] {
  return new Parser(lex(source)).clauses('end', 0);
}

class Parser {
  private at = 0;

  constructor(private readonly lexemes: readonly Lexeme[]) {}

  clauses(closing: Kind, depth: number): Clause[] {
    if (depth > DEPTH_MAX) throw syntaxError(`groups are nested deeper than [${DEPTH_MAX}]`);
    const clauses: Clause[] = [];
    do clauses.push(this.run() ?? this.clause(clauses.length === 0, depth));
    while (this.take(closing) === undefined);
    return clauses;
  }

  private run(): Clause | undefined {
    const { lexemes } = this;
    let end = this.at;
    while (lexemes[end].kind === 'term' && !BINDING.includes(lexemes[end + 1].kind)) end++;
    if (end - this.at < 2) return undefined;
    const words = lexemes.slice(this.at, end).map(({ text }) => unescape(text));
    this.at = end;
    return { body: { kind: 'text', text: words.join(' '), isRun: true }, boost: 1 };
  }

  private clause(isFirst: boolean, depth: number): Clause {
    const conjunction = isFirst ? undefined : this.take('and', 'or')?.kind;
    const modifier = this.take('plus', 'minus', 'not')?.kind;
    const field = this.field();
    if (this.take('open') !== undefined) {
      const body = { kind: 'group', clauses: this.clauses('close', depth + 1) } as const;
      return { conjunction, modifier, field, body, boost: this.boost() ?? 1 };
    }
    const lexeme = this.take('term', 'bare', 'star', 'prefix', 'wildcard', 'regexp', 'quoted', 'range');
    if (lexeme === undefined) {
      const { text, column } = this.lexemes[this.at];
      throw syntaxError(`Encountered "${text}" at line 1, column ${column}.`);
    }
    // The two suffixes may come in either order.
    const early = this.boost();
    const body = atomOf(lexeme, this.take('tilde')?.text.slice(1));
    return { conjunction, modifier, field, body, boost: early ?? this.boost() ?? 1 };
  }

  private field(): string | undefined {
    const { kind, text } = this.lexemes[this.at];
    if ((kind !== 'term' && kind !== 'star') || this.lexemes[this.at + 1].kind !== 'colon') return undefined;
    this.at += 2;
    return unescape(text);
  }

  private boost(): number | undefined {
    const lexeme = this.take('boost');
    return lexeme && Number(lexeme.text.slice(1));
  }

  private take<Wanted extends Kind>(...kinds: Wanted[]): (Lexeme & { kind: Wanted }) | undefined {
    const lexeme = this.lexemes[this.at] as Lexeme & { kind: Wanted };
    if (!kinds.includes(lexeme.kind)) return undefined;
    this.at++;
    return lexeme;
  }
}

/** `near` is what follows a tilde. */
function atomOf({ kind, text }: Lexeme, near: string | undefined): Atom {
  const inner = text.slice(1, -1);
  switch (kind) {
    case 'quoted':
      return {
        kind: 'phrase',
        text: unescape(inner),
        slop: near && Number(near) >= 0 ? Math.trunc(Number(near)) : undefined,
      };
    case 'range':
      return rangeOf(text);
    case 'regexp':
      return { kind, text: inner };
    case 'star':
    case 'wildcard':
      return { kind: 'wildcard', text };
    case 'prefix':
      return { kind, text: unescape(text.slice(0, -1)) };
    default:
      if (near !== undefined) return { kind: 'fuzzy', text: unescape(text), fuzziness: near || undefined };
      return { kind: 'text', text: unescape(text.trim()), isRun: false };
  }
}

function rangeOf(text: string): Range {
  const ends = RANGE.exec(text.slice(1, -1))?.slice(1);
  if (ends === undefined) throw syntaxError(`the range ${text} must have the form [from TO to]`);
  const [lower, upper] = ends.map((end) => (end === '*' ? undefined : unescape(end.replace(/^"(.*)"$/s, '$1'))));
  return { kind: 'range', lower, upper, includeLower: text.startsWith('['), includeUpper: text.endsWith(']') };
}
