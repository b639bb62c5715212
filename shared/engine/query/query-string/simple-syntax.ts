// The syntax of simple_query_string. Nothing in it is an error: what makes no sense is passed over.
import type { Atom } from './syntax.js';

export const FEATURES = [
  'and',
  'or',
  'not',
  'prefix',
  'phrase',
  'precedence',
  'escape',
  'whitespace',
  'fuzzy',
  'near',
] as const;
export type Feature = (typeof FEATURES)[number];

export interface Operand {
  /** What joins it to all that came before. */
  readonly operator: 'and' | 'or' | undefined;
  readonly isNegated: boolean;
  readonly body: Atom | Operand[];
}

/** Deeper brackets are passed over. */
const DEPTH_MAX = 30;
const FEATURE_OF = new Map<string, Feature>([
  ['+', 'and'],
  ['|', 'or'],
  ['-', 'not'],
  ['"', 'phrase'],
  ['(', 'precedence'],
  [')', 'precedence'],
  ['\\', 'escape'],
  ['*', 'prefix'],
  ...Array.from(' \t\r\n', (space): [string, Feature] => [space, 'whitespace']),
]);
const ENDS_WORD: readonly (Feature | undefined)[] = ['and', 'or', 'phrase', 'precedence', 'whitespace'];

export function parseSimpleSyntax(source: string, features: readonly Feature[], depth = 0): Operand[] {
  return new Scanner(source, features, depth).operands();
}

class Scanner {
  private at = 0;

  constructor(
    private readonly source: string,
    private readonly features: readonly Feature[],
    private readonly depth: number,
  ) {}

  operands(): Operand[] {
    const operands: Operand[] = [];
    let operator: Operand['operator'];
    let isNegated = false;
    while (this.at < this.source.length) {
      const feature = this.featureAt(this.at);
      if (feature === 'and' || feature === 'or') operator ??= feature;
      const body = this.body(feature);
      if (body !== undefined) {
        operands.push({ operator, isNegated, body });
        operator = undefined;
      }
      isNegated = feature === 'not' && !isNegated;
    }
    return operands;
  }

  /** Moves on by one character at least. */
  private body(feature: Feature | undefined): Operand['body'] | undefined {
    if (feature !== 'not' && !ENDS_WORD.includes(feature)) return this.word();
    const opening = this.source[this.at++];
    if (opening === '"') return this.phrase();
    return opening === '(' && this.depth < DEPTH_MAX ? this.group() : undefined;
  }

  private group(): Operand[] | undefined {
    const inner = this.enclosed('(', ')');
    return inner === undefined ? undefined : parseSimpleSyntax(inner, this.features, this.depth + 1);
  }

  private phrase(): Atom | undefined {
    const inner = this.enclosed(undefined, '"');
    if (inner === undefined) return undefined;
    const slop = this.isTilde('near') ? this.distance() : 0;
    return { kind: 'phrase', text: this.unescape(inner), slop };
  }

  private word(): Atom {
    const start = this.at;
    let isPrefix = false;
    while (!this.isWordOver() && !(this.at > start && this.isTilde('fuzzy'))) {
      const feature = this.featureAt(this.at);
      isPrefix = feature === 'prefix' && this.at > start;
      this.at += feature === 'escape' ? 2 : 1;
    }
    const text = this.unescape(this.source.slice(start, this.at));
    if (!this.isTilde('fuzzy'))
      return isPrefix ? { kind: 'prefix', text: text.slice(0, -1) } : { kind: 'text', text, isRun: false };
    const edits = this.distance();
    return edits === 0 ? { kind: 'text', text, isRun: false } : { kind: 'fuzzy', text, fuzziness: String(edits) };
  }

  /** Reads a tilde and the number after it. */
  private distance(): number {
    const start = ++this.at;
    while (!this.isWordOver()) this.at++;
    const digits = this.source.slice(start, this.at);
    if (digits === '') return 2;
    return /^\d{1,9}$/.test(digits) ? Number(digits) : 0;
  }

  /** The text up to the matching `closing`. If there is none, it stays where it is. */
  private enclosed(opening: string | undefined, closing: string): string | undefined {
    const { source, at: start } = this;
    for (let at = start, open = 1; at < source.length; at++) {
      if (this.featureAt(at) === 'escape') at++;
      else if (source[at] === opening) open++;
      else if (source[at] === closing && --open === 0) {
        this.at = at + 1;
        return source.slice(start, at);
      }
    }
    return undefined;
  }

  private isWordOver(): boolean {
    return this.at >= this.source.length || ENDS_WORD.includes(this.featureAt(this.at));
  }

  private isTilde(feature: Feature): boolean {
    return this.source[this.at] === '~' && this.features.includes(feature);
  }

  private featureAt(at: number): Feature | undefined {
    const feature = FEATURE_OF.get(this.source[at]);
    return feature !== undefined && this.features.includes(feature) ? feature : undefined;
  }

  private unescape(text: string): string {
    return this.features.includes('escape') ? text.replaceAll(/\\(.?)/gs, '$1') : text;
  }
}
