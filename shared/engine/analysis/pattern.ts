// Java's regular expressions, as far as RE2 has them. It never backtracks, so no pattern can hold up a thread.
import type { Matcher, RE2JS } from 're2js';
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { lazyLibrary } from './library.js';
import type { Rewrite } from './rewrite.js';

export type Pattern = RE2JS;

const re2 = lazyLibrary<typeof import('re2js')>('re2js');
const PATTERN_LENGTH_MAX = 10_000;

/** RE2 always folds case by Unicode's rules. */
const INLINE_FLAGS = new Map([
  ['CASE_INSENSITIVE', '(?i)'],
  ['DOTALL', '(?s)'],
  ['MULTILINE', '(?m)'],
  ['UNICODE_CASE', ''],
]);
const POSIX_CLASS = /^\\([pP])\{(Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\}$/;

/** Reads `pattern` and `flags`. */
export function readPattern(options: ObjectReader, fallback?: string): Pattern {
  const source = options.string('pattern') ?? fallback ?? options.missing('pattern');
  const names = (options.string('flags') ?? '').toUpperCase().match(/[^|\s]+/g) ?? [];
  const flags = names.map((name) => {
    const flag = INLINE_FLAGS.get(name);
    if (flag === undefined) throw options.error(`the pattern flag [${name}] is not supported`);
    return flag;
  });
  return compilePattern(flags.join('') + source);
}

export function compilePattern(source: string, match: 'first' | 'longest' = 'first'): Pattern {
  if (source.length > PATTERN_LENGTH_MAX) throw illegalArgument(`a pattern may have ${PATTERN_LENGTH_MAX} characters`);
  try {
    const { RE2JS } = re2();
    return RE2JS.compile(inRe2Syntax(source), match === 'longest' ? RE2JS.LONGEST_MATCH : 0);
  } catch (error) {
    const hint = 'look-around, back-references, possessive quantifiers and intersections are not supported';
    throw illegalArgument(`invalid pattern [${source}]: ${(error as Error).message} (${hint})`);
  }
}

function inRe2Syntax(source: string): string {
  let inClass = false;
  return source.replace(/\\u[\da-fA-F]{4}|\\[pP]\{\w+\}|\\.|&&|[[\]]/gs, (piece) => {
    // RE2 would take these for plain characters.
    if (inClass && (piece === '&&' || piece === '[')) throw new Error(`[${piece}] within a character class`);
    if (piece === '[' || piece === ']') inClass = piece === '[';
    if (piece.startsWith('\\u')) return `\\x{${piece.slice(2)}}`;
    const [, sign, name] = POSIX_CLASS.exec(piece) ?? [];
    if (name === undefined) return piece.replace(/\{Is/, '{');
    const posix = `[:${sign === 'P' ? '^' : ''}${name.toLowerCase()}:]`;
    return inClass ? posix : `[${posix}]`;
  });
}

/** Replaces up to `countMax` matches with `template`, in which `$1` and `${name}` stand for groups. */
export function replacer(pattern: Pattern, template: string, countMax = Infinity): (text: string, to: Rewrite) => void {
  const parts = [...template.matchAll(/\$(\d)|\$\{(\w+)\}|\\(.)|[^$\\]+|./gs)].map((part) => partOf(pattern, part));
  return (text, rewrite) => {
    const matcher = pattern.matcher(text);
    for (let count = 0; count < countMax && matcher.find(); count++) {
      rewrite.replace(matcher.start(), matcher.end(), parts.map((part) => part(matcher)).join(''));
    }
  };
}

function partOf(pattern: Pattern, [whole, number, name, escaped]: string[]): (matcher: Matcher) => string {
  if (!whole.startsWith('$')) return () => escaped ?? whole;
  const group = name === undefined ? Number(number) : (pattern.namedGroups() as Record<string, number>)[name];
  if (!(group <= pattern.groupCount()))
    throw illegalArgument(`[replacement] names no group of the pattern: [${whole}]`);
  return (matcher) => matcher.group(group) ?? '';
}
