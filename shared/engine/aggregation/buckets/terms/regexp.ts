// Lucene's regular expressions, run by RE2, which takes time linear in the text whatever the pattern.
import { createRequire } from 'node:module';
import { illegalArgument } from '#shared/errors/common.js';

const LENGTH_MAX = 1000;

/** A character class, a quoted string, a counted repeat, an escape, or one character. */
const TOKEN = /\[\^?(?:\\.|[^\\])(?:\\.|[^\\\]])*\]|"[^"]*"|\{\d+(?:,\d*)?\}|\\.|./gsu;
const CLASS_MEMBER = /\\.|./gsu;
const CLASS_ESCAPE = /^\\[dDsSwW]$/;
const REPEAT = /^[*+?{]/;
/** What means the same to both. A lone opening bracket or backslash is left for RE2 to refuse. */
const SHARED_OPERATORS = '.|()[\\';
/** Any string, and no string. */
const TRANSLATED = new Map([
  ['@', '(?:.*)'],
  ['#', '[^\\s\\S]'],
]);
const UNSUPPORTED = new Map([
  ['~', 'complement'],
  ['&', 'intersection'],
  ['<', 'interval'],
]);

/** The test is of the whole text. */
export function compileRegexp(pattern: string): (text: string) => boolean {
  if (pattern.length > LENGTH_MAX)
    throw illegalArgument(`a regular expression may have at most [${LENGTH_MAX}] characters`);
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  const translated = translate(pattern);
  try {
    const compiled = RE2JS.compile(translated, RE2JS.DOTALL);
    return (text) => compiled.testExact(text);
  } catch (error) {
    throw illegalArgument(`invalid regular expression [${pattern}]: ${(error as Error).message}`);
  }
}

function translate(pattern: string): string {
  let previous = '(';
  return pattern.replace(TOKEN, (token) => {
    const hasOperand = previous !== '(' && previous !== '|';
    previous = token;
    if (REPEAT.test(token)) return hasOperand ? token : literal(token);
    const operator = UNSUPPORTED.get(token);
    if (operator === undefined) return translateAtom(token);
    throw illegalArgument(
      `the ${operator} operator [${token}] is not supported in [${pattern}]: escape it to match it`,
    );
  });
}

function translateAtom(token: string): string {
  if (token.length === 1) return TRANSLATED.get(token) ?? (SHARED_OPERATORS.includes(token) ? token : literal(token));
  if (token.startsWith('"')) return `(?:${literal(token.slice(1, -1))})`;
  if (!token.startsWith('[')) return character(token);
  const opening = token.startsWith('[^') ? '[^' : '[';
  const members = token.slice(opening.length, -1);
  return `${opening}${members.replace(CLASS_MEMBER, (member) => (member === '-' ? member : character(member)))}]`;
}

/** One character, which a backslash may lead. */
function character(token: string): string {
  return CLASS_ESCAPE.test(token) ? token : literal(token.replace(/^\\/, ''));
}

function literal(text: string): string {
  return text.replace(/[!-/:-@[-^`{-~]/g, '\\$&');
}
