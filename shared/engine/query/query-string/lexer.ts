// The tokens of Lucene's classic query syntax.
import { PleiadError } from '#shared/errors/error.js';

export interface Lexeme {
  readonly kind: Kind;
  /** As written, with its escapes. */
  readonly text: string;
  readonly column: number;
}

const START = String.raw`(?:[^\s+\-!():^[\]"{}~*?\\/]|\\.)`;
const INNER = String.raw`(?:[^\s!():^[\]"{}~*?\\/]|\\.)`;
const NUMBER = String.raw`\d+(?:\.\d+)?`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;

/** The longest match wins, and of equally long ones the first. */
const RULES = Object.entries({
  and: 'AND|&&',
  or: String.raw`OR|\|\|`,
  not: 'NOT|!',
  plus: String.raw`\+`,
  minus: '-',
  bare: String.raw`[+\-!]\s`,
  open: String.raw`\(`,
  close: String.raw`\)`,
  colon: ':',
  star: String.raw`\*`,
  boost: String.raw`\^${NUMBER}`,
  quoted: QUOTED,
  term: `${START}${INNER}*`,
  tilde: `~(?:${NUMBER})?${INNER}*`,
  prefix: String.raw`${START}${INNER}*\*`,
  wildcard: `(?:${START}|[*?])(?:${INNER}|[*?])*`,
  regexp: String.raw`/(?:\\/|[^/])*/`,
  range: String.raw`[[{](?:${QUOTED}|[^"\]}])*[\]}]`,
}).map(([kind, source]) => ({ kind: kind as Kind, pattern: new RegExp(source, 'ys') }));

export type Kind =
  | 'and'
  | 'or'
  | 'not'
  | 'plus'
  | 'minus'
  | 'bare'
  | 'open'
  | 'close'
  | 'colon'
  | 'star'
  | 'boost'
  | 'quoted'
  | 'term'
  | 'tilde'
  | 'prefix'
  | 'wildcard'
  | 'regexp'
  | 'range'
  | 'end';

export function lex(source: string): Lexeme[] {
  const lexemes: Lexeme[] = [];
  for (let column = 0; column < source.length;) {
    if (/\s/.test(source[column])) {
      column++;
      continue;
    }
    const lexeme = longestAt(source, column);
    lexemes.push(lexeme);
    column += lexeme.text.length;
  }
  return [...lexemes, { kind: 'end', text: '<EOF>', column: source.length }];
}

function longestAt(source: string, column: number): Lexeme {
  let longest: Lexeme | undefined;
  for (const { kind, pattern } of RULES) {
    pattern.lastIndex = column;
    const text = pattern.exec(source)?.[0] ?? '';
    if (text.length > (longest?.text.length ?? 0)) longest = { kind, text, column };
  }
  if (longest !== undefined) return longest;
  throw syntaxError(
    `[${source[column]}] at column ${column} is not closed or not allowed here; escape it with a backslash`,
  );
}

export function unescape(text: string): string {
  return text.replaceAll(/\\(?:u([\da-fA-F]{4})|(.))/gs, (_, hex: string | undefined, character: string) =>
    hex === undefined ? character : String.fromCharCode(parseInt(hex, 16)),
  );
}

export function syntaxError(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}
