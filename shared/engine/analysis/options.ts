// The kinds of option that several components take.
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\', n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

export function commaSeparated(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '');
}

/** A list, or one string with commas. */
export function readList(options: ObjectReader, key: string): string[] | undefined {
  const value = options.value(key);
  return typeof value === 'string' ? commaSeparated(value) : options.strings(key);
}

export function readCount(options: ObjectReader, key: string, fallback: number, min = 1): number {
  const count = options.integer(key) ?? fallback;
  if (count < min) throw options.error(`[${key}] must be at least ${min}: [${count}]`);
  return count;
}

export function readCharacter(options: ObjectReader, key: string, fallback: string): string {
  const character = options.string(key) ?? fallback;
  if (character.length !== 1) throw options.error(`[${key}] must be one character: [${character}]`);
  return character;
}

/** Rules of the form `from => to`, with Java's escapes. Others that start with `#` are comments. */
export function readArrowRules(options: ObjectReader, key: string): [from: string, to: string][] | undefined {
  const rules = options.strings(key)?.filter((rule) => rule.includes('=>') || !/^\s*(#|$)/.test(rule));
  return rules?.map((rule) => {
    const arrow = rule.lastIndexOf('=>');
    const from = unescape(rule.slice(0, Math.max(arrow, 0)));
    if (from === '') throw illegalArgument(`Invalid mapping rule : [${rule}]`);
    return [from, unescape(rule.slice(arrow + 2))];
  });
}

/** Only ASCII space is trimmed: a rule may well be about a space that does not break. */
function unescape(side: string): string {
  const trimmed = /[^\0- ](.*[^\0- ])?/s.exec(side)?.[0] ?? '';
  return trimmed.replace(/\\(u[\da-fA-F]{4}|.?)/gs, (_, escape: string) => {
    if (escape === '' || escape === 'u') throw illegalArgument(`Invalid escaped char in [${trimmed}]`);
    return escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape);
  });
}
