// Grok is regular expressions with a vocabulary: `%{NUMBER:bytes:int}` matches the pattern NUMBER, and keeps the text
// in the field `bytes`, as an integer.
import { illegalArgument } from '#shared/errors/common.js';
import { progress } from '../workers/progress.js';
import { GROK_PATTERNS } from './grok-library.js';
import { onigurumaRegex } from './regex.js';

export interface Capture {
  readonly field: string;
  readonly type: string | undefined;
  /** Its name in the regular expression, where a field's name would not be allowed. */
  readonly group: string;
}

export interface GrokMatch {
  /** Which of the alternatives matched. */
  readonly alternative: number;
  /** By group. Unset for one that took no part. */
  readonly texts: Readonly<Record<string, string | undefined>>;
}

/** A reference, a named group, a named back-reference, or an escape, which is none of those. */
const TOKEN = /%\{(\w+)(?::([^:}]+)(?::(\w+))?)?\}|\(\?<([^=!>][^>]*)>|\\k<([^>]+)>|\\./gs;
const REFERENCES_MAX = 10_000;
const EXPANDED_CHARS_MAX = 1 << 20;

export class Grok {
  readonly captures: Capture[] = [];
  private readonly search: (text: string) => RegExpExecArray | null;
  private readonly alternatives: number;
  private references = 0;
  private chars = 0;

  /** Of several patterns, the one that matches earliest in the text counts, and then the first in the list. */
  constructor(
    patterns: readonly string[],
    private readonly definitions: ReadonlyMap<string, string>,
  ) {
    this.alternatives = patterns.length;
    const expanded = patterns.map((pattern) => this.expand(pattern, []));
    const regex = onigurumaRegex(
      expanded.length === 1 ? expanded[0] : expanded.map((pattern, place) => `(?<a${place}>${pattern})`).join('|'),
    );
    this.search = (text) => regex.exec(text);
  }

  match(text: string): GrokMatch | undefined {
    const match = progress.watch(this.search, text);
    if (match === null) return undefined;
    const texts = match.groups ?? {};
    let alternative = 0;
    while (alternative + 1 < this.alternatives && texts[`a${alternative}`] === undefined) alternative++;
    return { alternative, texts };
  }

  /** `outer` has the names that are being expanded. */
  private expand(pattern: string, outer: readonly string[]): string {
    this.chars += pattern.length;
    if (++this.references > REFERENCES_MAX || this.chars > EXPANDED_CHARS_MAX)
      throw illegalArgument('the pattern is too large');
    return pattern.replace(
      TOKEN,
      (token, name?: string, field?: string, type?: string, group?: string, earlier?: string) => {
        if (group !== undefined) return this.open(...(group.split(':') as [string, string?]));
        if (earlier !== undefined)
          return `\\k<${this.captures.findLast(({ field }) => field === earlier)?.group ?? earlier}>`;
        if (name === undefined) return token;
        const opening = field === undefined ? '(?:' : this.open(field, type);
        return `${opening}${this.expand(this.definitionOf(name, outer), [...outer, name])})`;
      },
    );
  }

  private definitionOf(name: string, outer: readonly string[]): string {
    if (outer.includes(name))
      throw illegalArgument(`circular reference in pattern [${name}]: ${[...outer, name].join('=>')}`);
    const definition = this.definitions.get(name) ?? GROK_PATTERNS.get(name);
    if (definition === undefined)
      throw illegalArgument(`Unable to find pattern [${name}] in Grok's pattern dictionary`);
    return definition;
  }

  private open(field: string, type?: string): string {
    const group = `g${this.captures.length}`;
    this.captures.push({ field, type, group });
    return `(?<${group}>`;
  }
}
