// Users write Oniguruma's syntax in grok, and Java's elsewhere. Both become native regular expressions, which V8
// compiles to machine code. Those can backtrack without end, so each search runs under the watchdog.
import { toRegExp } from 'oniguruma-to-es';
import { illegalArgument } from '#shared/errors/common.js';
import { progress } from '../workers/progress.js';

const PATTERN_CHARS_MAX = 200_000;
/** `\w`, `\d` and `\s` are ASCII, as in Elasticsearch. */
const ASCII_CLASSES = 'WDS';

export function onigurumaRegex(pattern: string): RegExp {
  return translate(pattern, false);
}

export function javaRegex(pattern: string): RegExp {
  return translate(pattern.replace(JAVA_ONLY, asOniguruma), true);
}

function translate(pattern: string, isJava: boolean): RegExp {
  if (pattern.length > PATTERN_CHARS_MAX)
    throw illegalArgument(`a pattern has at most [${PATTERN_CHARS_MAX}] characters`);
  const rules = { asciiWordBoundaries: true, captureGroup: isJava, singleline: isJava && !MULTILINE.test(pattern) };
  return toRegExp(pattern, { flags: ASCII_CLASSES, global: isJava, rules });
}

/** A quotation, an escape, or a group that sets flags. */
const JAVA_ONLY = /\\Q(.*?)(?:\\E|$)|\\.|\(\?[a-zA-Z-]+[:)]/gs;
/** Java's `m` has no letter in Oniguruma, where it is a rule for the whole pattern. This comment stands in for it. */
const MULTILINE_MARK = '(?#multiline)';
const MULTILINE = /\(\?#multiline\)/;

function asOniguruma(token: string, quoted: string | undefined): string {
  if (quoted !== undefined) return quoted.replace(/[^\w\u0080-\uffff]/g, '\\$&');
  if (token === '\\h') return '[\\t\\p{Zs}]';
  if (token === '\\H') return '[^\\t\\p{Zs}]';
  if (token.startsWith('\\')) return token;
  const mark = /^\(\?[a-z]*m/i.test(token) ? MULTILINE_MARK : '';
  const flags = token.replace(/[mu]/g, '').replace('s', 'm');
  return mark + (flags === '(?)' ? '' : flags);
}

/** Replaces every match. In the replacement, `$1` and `${name}` are groups, and a backslash quotes. */
export function replacerOf(regex: RegExp, replacement: string): (text: string) => string {
  const native = replacement.replace(
    /\\(.)|\$(\d)|\$\{(\w+)\}|\$/gs,
    (_, quoted?: string, group?: string, name?: string) => {
      if (quoted !== undefined) return quoted === '$' ? '$$' : quoted;
      if (name !== undefined) return `$<${name}>`;
      if (group === undefined) throw illegalArgument('Illegal group reference: write a dollar sign as [\\$]');
      return group === '0' ? '$&' : `$${group}`;
    },
  );
  const replace = (text: string): string => text.replace(regex, native);
  return (text) => progress.watch(replace, text);
}

/** Cuts a text at the matches of a Java pattern. If there is a limit, the last piece has all the rest. */
export function splitterOf(pattern: string): (text: string, piecesMax?: number) => string[] {
  const regex = javaRegex(pattern);
  return (whole, piecesMax = Infinity) => progress.watch((text) => split(text, regex, piecesMax), whole);
}

function split(text: string, regex: RegExp, piecesMax: number): string[] {
  const pieces: string[] = [];
  let from = 0;
  regex.lastIndex = 0;
  for (let match = regex.exec(text); match !== null && pieces.length + 1 < piecesMax; match = regex.exec(text)) {
    const end = regex.lastIndex;
    if (end > 0) pieces.push(text.slice(from, match.index));
    from = end;
    if (match[0] === '') regex.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  }
  pieces.push(text.slice(from));
  return pieces;
}

/** As Java's `split`, which leaves a text that it has not cut. */
export function withoutTrailingBlanks(pieces: string[]): string[] {
  return pieces.length === 1 ? pieces : pieces.slice(0, pieces.findLastIndex((piece) => piece !== '') + 1);
}
