// Regular expressions as automata, by Brzozowski's derivatives: the state after a character is the expression for what
// may follow it. Complement and intersection then cost no more than union does.
import { Automaton, CODE_POINT_MAX, STATES_MAX, tooComplex } from './automaton.js';

/** Both ends are included. */
export type CodeRange = readonly [first: number, last: number];

type Shape =
  | { readonly kind: 'empty' }
  | { readonly kind: 'set'; readonly ranges: readonly CodeRange[] }
  | { readonly kind: 'sequence'; readonly head: Expression; readonly tail: Expression }
  | { readonly kind: 'repeat'; readonly body: Expression; readonly min: number; readonly max: number }
  | { readonly kind: 'or' | 'and'; readonly members: readonly Expression[] }
  | { readonly kind: 'not'; readonly body: Expression };

export type Expression = Shape & { readonly id: number; readonly matchesEmpty: boolean };

/** Holds any pattern to a fraction of a second, whatever the number of states that it is allowed. */
const STEPS_MAX = 1_000_000;

/** Makes the expressions of one pattern. Equal ones are one object, which is what keeps the states finite. */
export class Expressions {
  private readonly known = new Map<string, Expression>();
  private readonly boundaries = new Set<number>();
  private steps = 0;

  readonly empty = this.intern('e', { kind: 'empty' }, true);
  readonly nothing = this.set([]);
  readonly anyCharacter = this.set([[0, CODE_POINT_MAX]]);
  readonly anything = this.repeat(this.anyCharacter, 0, Infinity);

  /** As in Lucene, only ASCII letters have another case. */
  constructor(private readonly ignoresCase = false) {}

  set(ranges: readonly CodeRange[]): Expression {
    for (const [first, last] of ranges) this.boundaries.add(first).add(last + 1);
    return this.intern(`s${ranges.join()}`, { kind: 'set', ranges }, false);
  }

  /** The ranges that one character of a pattern stands for. */
  casesOf(codePoint: number): CodeRange[] {
    const lower = codePoint | 0x20;
    const cases = this.ignoresCase && lower >= 0x61 && lower <= 0x7a ? [lower - 0x20, lower] : [codePoint];
    return cases.map((each) => [each, each]);
  }

  literal(text: string): Expression {
    return this.sequence(Array.from(text, (character) => this.set(this.casesOf(character.codePointAt(0) ?? 0))));
  }

  sequence(parts: readonly Expression[]): Expression {
    return parts.reduceRight((tail, head) => this.pair(head, tail), this.empty);
  }

  repeat(body: Expression, min: number, max: number): Expression {
    if (max === 0 || body === this.empty) return this.empty;
    const least = body.matchesEmpty ? 0 : min;
    return this.intern(`r${body.id},${least},${max}`, { kind: 'repeat', body, min: least, max }, least === 0);
  }

  or(members: readonly Expression[]): Expression {
    return this.combine('or', members, this.nothing, this.anything);
  }

  and(members: readonly Expression[]): Expression {
    return this.combine('and', members, this.anything, this.nothing);
  }

  not(body: Expression): Expression {
    if (body.kind === 'not') return body.body;
    if (body === this.anything) return this.nothing;
    if (body === this.nothing) return this.anything;
    return this.intern(`n${body.id}`, { kind: 'not', body }, !body.matchesEmpty);
  }

  compile(start: Expression, statesMax = STATES_MAX): Automaton {
    const step = (state: Expression, codePoint: number): Expression | undefined => {
      const rest = this.derive(state, codePoint);
      return rest === this.nothing ? undefined : rest;
    };
    const { boundaries } = this;
    return new Automaton<Expression>(
      { start, boundaries, step, accepts: (state) => state.matchesEmpty, key: (state) => state.id },
      statesMax,
    ).complete();
  }

  private derive(expression: Expression, codePoint: number): Expression {
    this.spend(1);
    switch (expression.kind) {
      case 'empty':
        return this.nothing;
      case 'set':
        return expression.ranges.some(([first, last]) => first <= codePoint && codePoint <= last)
          ? this.empty
          : this.nothing;
      case 'sequence': {
        const { head, tail } = expression;
        const withinHead = this.pair(this.derive(head, codePoint), tail);
        return head.matchesEmpty ? this.or([withinHead, this.derive(tail, codePoint)]) : withinHead;
      }
      case 'repeat': {
        const { body, min, max } = expression;
        return this.pair(this.derive(body, codePoint), this.repeat(body, Math.max(0, min - 1), max - 1));
      }
      case 'not':
        return this.not(this.derive(expression.body, codePoint));
      default:
        return this[expression.kind](expression.members.map((member) => this.derive(member, codePoint)));
    }
  }

  private pair(head: Expression, tail: Expression): Expression {
    if (head === this.nothing || tail === this.nothing) return this.nothing;
    if (head === this.empty) return tail;
    if (tail === this.empty) return head;
    const matchesEmpty = head.matchesEmpty && tail.matchesEmpty;
    return this.intern(`p${head.id},${tail.id}`, { kind: 'sequence', head, tail }, matchesEmpty);
  }

  private combine(
    kind: 'or' | 'and',
    given: readonly Expression[],
    neutral: Expression,
    decisive: Expression,
  ): Expression {
    const distinct = new Set(given.flatMap((member) => (member.kind === kind ? member.members : [member])));
    this.spend(distinct.size);
    if (distinct.has(decisive)) return decisive;
    distinct.delete(neutral);
    const members = [...distinct].sort((a, b) => a.id - b.id);
    if (members.length <= 1) return members.at(0) ?? neutral;
    const matchesEmpty = members[kind === 'or' ? 'some' : 'every']((member) => member.matchesEmpty);
    return this.intern(kind + members.map(({ id }) => id).join(), { kind, members }, matchesEmpty);
  }

  private intern(key: string, shape: Shape, matchesEmpty: boolean): Expression {
    let expression = this.known.get(key);
    if (expression === undefined) this.known.set(key, (expression = { ...shape, id: this.known.size, matchesEmpty }));
    return expression;
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > STEPS_MAX) throw tooComplex(`more than ${STEPS_MAX} steps`);
  }
}

export function complementOf(ranges: readonly CodeRange[]): CodeRange[] {
  const gaps: CodeRange[] = [];
  let next = 0;
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (first > next) gaps.push([next, first - 1]);
    next = Math.max(next, last + 1);
  }
  return next > CODE_POINT_MAX ? gaps : [...gaps, [next, CODE_POINT_MAX]];
}
