// Lucene's syntax of regular expressions. A pattern matches a whole term, and has no anchors.
import { illegalArgument } from '#shared/errors/common.js';
import type { Automaton } from './automaton.js';
import { type CodeRange, complementOf, type Expression, Expressions } from './expressions.js';

/** The operators that can be switched off: `&`, `~`, `#`, `@` and `<1-9>`. */
export const OPTIONAL_OPERATORS = ['intersection', 'complement', 'empty', 'anystring', 'interval'] as const;
export type OptionalOperator = (typeof OPTIONAL_OPERATORS)[number];

export interface RegexpOptions {
  /** All, if left out. */
  readonly operators?: readonly OptionalOperator[];
  readonly ignoresCase?: boolean;
  readonly statesMax?: number;
}

const DEPTH_MAX = 200;
const codeOf = (character: string): number => character.codePointAt(0) ?? 0;
const rangesOf = (...ends: string[]): CodeRange[] => ends.map((pair) => [codeOf(pair[0]), codeOf(pair[1])]);
const NAMED_CLASSES = new Map([
  ['d', rangesOf('09')],
  ['s', rangesOf('\t\n', '\r\r', '  ')],
  ['w', rangesOf('09', 'AZ', '__', 'az')],
]);

export function regexpAutomaton(pattern: string, options: RegexpOptions = {}): Automaton {
  const make = new Expressions(options.ignoresCase);
  const parser = new RegexpParser(Array.from(pattern), make, options.operators ?? OPTIONAL_OPERATORS);
  return make.compile(parser.whole(), options.statesMax);
}

class RegexpParser {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly characters: readonly string[],
    private readonly make: Expressions,
    private readonly operators: readonly OptionalOperator[],
  ) {}

  whole(): Expression {
    if (this.characters.length === 0) return this.make.empty;
    const expression = this.union();
    if (this.at < this.characters.length) throw illegalArgument(`end-of-string expected at position ${this.at}`);
    return expression;
  }

  private union(): Expression {
    const members = [this.intersection()];
    while (this.take('|')) members.push(this.intersection());
    return this.make.or(members);
  }

  private intersection(): Expression {
    const members = [this.sequence()];
    while (this.take('&', 'intersection')) members.push(this.sequence());
    return this.make.and(members);
  }

  private sequence(): Expression {
    const ends = this.operators.includes('intersection') ? ')|&' : ')|';
    const parts = [this.repetition()];
    while (this.at < this.characters.length && !ends.includes(this.characters[this.at])) parts.push(this.repetition());
    return this.make.sequence(parts);
  }

  private repetition(): Expression {
    let body = this.complement();
    for (let counts = this.counts(); counts !== undefined; counts = this.counts()) {
      body = this.make.repeat(body, ...counts);
    }
    return body;
  }

  private counts(): [min: number, max: number] | undefined {
    if (this.take('?')) return [0, 1];
    if (this.take('*')) return [0, Infinity];
    if (this.take('+')) return [1, Infinity];
    if (!this.take('{')) return undefined;
    const start = this.at;
    const [, min, max = min] = /^(\d+)(?:,(\d*))?$/.exec(this.until('}')) ?? [];
    if (min === undefined) throw illegalArgument(`integer expected at position ${start}`);
    if (max === '') return [Number(min), Infinity];
    if (Number(min) > Number(max)) throw illegalArgument(`invalid repetition range(out of order): ${min}..${max}`);
    return [Number(min), Number(max)];
  }

  private complement(): Expression {
    let isNegated = false;
    while (this.take('~', 'complement')) isNegated = !isNegated;
    return isNegated ? this.make.not(this.atom()) : this.atom();
  }

  private atom(): Expression {
    const { make } = this;
    if (this.take('.')) return make.anyCharacter;
    if (this.take('#', 'empty')) return make.nothing;
    if (this.take('@', 'anystring')) return make.anything;
    if (this.take('"')) return make.literal(this.until('"'));
    if (this.take('<', 'interval')) return this.interval();
    if (this.take('[')) return this.characterClass();
    if (this.take('(')) return this.group();
    return make.set(this.namedClass() ?? make.casesOf(this.character()));
  }

  private group(): Expression {
    if (this.take(')')) return this.make.empty;
    if (++this.depth > DEPTH_MAX) throw illegalArgument(`groups are nested deeper than [${DEPTH_MAX}]`);
    const inner = this.union();
    this.depth--;
    this.expect(')');
    return inner;
  }

  private characterClass(): Expression {
    const isNegated = this.take('^');
    const ranges: CodeRange[] = [];
    do ranges.push(...(this.namedClass() ?? this.classMember()));
    while (this.at < this.characters.length && this.characters[this.at] !== ']');
    this.expect(']');
    return this.make.set(isNegated ? complementOf(ranges) : ranges);
  }

  private classMember(): CodeRange[] {
    const first = this.character();
    if (!this.take('-')) return this.make.casesOf(first);
    const last = this.character();
    if (first > last) throw illegalArgument(`invalid range: from (${first}) cannot be > to (${last})`);
    return [[first, last]];
  }

  private namedClass(): CodeRange[] | undefined {
    const name = this.characters[this.at] === '\\' ? (this.characters.at(this.at + 1) ?? '') : '';
    const ranges = NAMED_CLASSES.get(name.toLowerCase());
    if (ranges === undefined) return undefined;
    this.at += 2;
    return NAMED_CLASSES.has(name) ? ranges : complementOf(ranges);
  }

  /** Ends of one width ask for that width. Otherwise a number may have any leading zeros. */
  private interval(): Expression {
    const { make } = this;
    const [, from, to] = /^(\d{1,10})-(\d{1,10})$/.exec(this.until('>')) ?? [];
    if (from === undefined) throw illegalArgument(`interval syntax error at position ${this.at - 1}`);
    const [min, max] = [Number(from), Number(to)].sort((a, b) => a - b);
    const ofWidth = (width: number, least: number): Expression =>
      this.digitsBetween(
        String(least).padStart(width, '0'),
        String(Math.min(max, 10 ** width - 1)).padStart(width, '0'),
      );
    if (from.length === to.length) return ofWidth(from.length, min);
    const widths: Expression[] = [];
    for (let width = String(min).length; width <= String(max).length; width++) widths.push(ofWidth(width, min));
    return make.sequence([make.repeat(make.literal('0'), 0, Infinity), make.or(widths)]);
  }

  /** The two are of one length. */
  private digitsBetween(low: string, high: string): Expression {
    const { make } = this;
    const anyDigits = (count: number): Expression => make.repeat(make.set(rangesOf('09')), count, count);
    if (/^0*$/.test(low) && /^9*$/.test(high)) return anyDigits(low.length);
    const led = (digit: string, from: string, to: string): Expression =>
      make.sequence([make.literal(digit), this.digitsBetween(from, to)]);
    if (low[0] === high[0]) return led(low[0], low.slice(1), high.slice(1));
    const rest = low.length - 1;
    const [first, last] = [codeOf(low) + 1, codeOf(high) - 1];
    return make.or([
      led(low[0], low.slice(1), '9'.repeat(rest)),
      make.sequence([make.set(first <= last ? [[first, last]] : []), anyDigits(rest)]),
      led(high[0], '0'.repeat(rest), high.slice(1)),
    ]);
  }

  private character(): number {
    this.take('\\');
    if (this.at >= this.characters.length) throw illegalArgument('unexpected end-of-string');
    return codeOf(this.characters[this.at++]);
  }

  private until(closing: string): string {
    const start = this.at;
    while (this.at < this.characters.length && this.characters[this.at] !== closing) this.at++;
    this.expect(closing);
    return this.characters.slice(start, this.at - 1).join('');
  }

  private expect(character: string): void {
    if (!this.take(character)) throw illegalArgument(`expected '${character}' at position ${this.at}`);
  }

  private take(character: string, operator?: OptionalOperator): boolean {
    if (this.characters[this.at] !== character) return false;
    if (operator !== undefined && !this.operators.includes(operator)) return false;
    this.at++;
    return true;
  }
}
