import { PleiadError } from '#shared/errors/error.js';

export const START = 0;
/** The state from which nothing is accepted. */
export const DEAD = -1;
const UNKNOWN = -2;
export const CODE_POINT_MAX = 0x10ffff;
export const STATES_MAX = 10_000;

/** Describes a deterministic automaton over code points, by states of any form. */
export interface Machine<State> {
  readonly start: State;
  /** Where runs of code points begin that every state treats alike. In any order. */
  readonly boundaries: Iterable<number>;
  /** Undefined if nothing can be accepted any more. */
  step(state: State, codePoint: number): State | undefined;
  accepts(state: State): boolean;
  /** The same for equal states. */
  key(state: State): string | number;
}

/** A machine's transitions as a table, filled in as they are first taken. */
export class Automaton<State = unknown> {
  private readonly runStarts: number[];
  private readonly asciiRuns = new Uint16Array(128);
  private readonly states: State[] = [];
  private readonly numbers = new Map<string | number, number>();
  /** By state, then by run. */
  private readonly transitions: Int32Array[] = [];
  private readonly accepting: boolean[] = [];

  constructor(
    private readonly machine: Machine<State>,
    private readonly statesMax = STATES_MAX,
  ) {
    this.runStarts = [...new Set([0, ...machine.boundaries])].filter((at) => at <= CODE_POINT_MAX);
    this.runStarts.sort((a, b) => a - b);
    for (let codePoint = 0; codePoint < 128; codePoint++) this.asciiRuns[codePoint] = this.searchRun(codePoint);
    this.numberOf(machine.start);
  }

  get transitionCount(): number {
    return this.states.length * this.runStarts.length;
  }

  step(state: number, codePoint: number): number {
    return this.follow(state, codePoint < 128 ? this.asciiRuns[codePoint] : this.searchRun(codePoint));
  }

  accepts(state: number): boolean {
    return this.accepting[state];
  }

  /** The machine's own form of a state. */
  stateAt(state: number): State {
    return this.states[state];
  }

  /** The least code point above `codePoint` that does not lead from `state` to DEAD. */
  nextViable(state: number, codePoint: number): number | undefined {
    if (codePoint >= CODE_POINT_MAX) return undefined;
    for (let run = this.searchRun(codePoint + 1); run < this.runStarts.length; run++) {
      if (this.follow(state, run) !== DEAD) return Math.max(codePoint + 1, this.runStarts[run]);
    }
    return undefined;
  }

  /** Whether it accepts the whole text. */
  matches(text: string): boolean {
    let state = START;
    for (const character of text) {
      state = this.step(state, character.codePointAt(0) ?? 0);
      if (state === DEAD) return false;
    }
    return this.accepts(state);
  }

  /** Fills in the whole table, so that a pattern with too many states is refused whatever the terms are. */
  complete(): this {
    for (let state = START; state < this.states.length; state++) {
      for (let run = 0; run < this.runStarts.length; run++) this.follow(state, run);
    }
    return this;
  }

  private follow(state: number, run: number): number {
    const row = this.transitions[state];
    if (row[run] !== UNKNOWN) return row[run];
    const next = this.machine.step(this.states[state], this.runStarts[run]);
    return (row[run] = next === undefined ? DEAD : this.numberOf(next));
  }

  private numberOf(state: State): number {
    const key = this.machine.key(state);
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    if (this.states.length >= this.statesMax) throw tooComplex(`more than ${this.statesMax} states`);
    this.numbers.set(key, this.states.length);
    this.transitions.push(new Int32Array(this.runStarts.length).fill(UNKNOWN));
    this.accepting.push(this.machine.accepts(state));
    return this.states.push(state) - 1;
  }

  private searchRun(codePoint: number): number {
    let low = 0;
    for (let high = this.runStarts.length - 1; low < high;) {
      const middle = (low + high + 1) >>> 1;
      if (this.runStarts[middle] <= codePoint) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

export function tooComplex(excess: string): PleiadError {
  const reason = `Determinizing automaton would result in ${excess}.`;
  return new PleiadError(400, 'too_complex_to_determinize_exception', reason);
}

export function codePointsOf(text: string): number[] {
  return Array.from(text, (character) => character.codePointAt(0) ?? 0);
}
