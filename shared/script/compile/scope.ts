import { SyntaxFault } from '../errors.js';
import type { Parameter, TypeName } from '../syntax/tree.js';
import type { Value } from '../values/value.js';

/** The variables of one call, by slot. */
export type Frame = Value[];
export type Evaluate = (frame: Frame) => Value;

/** Where a `return` leaves its value. */
export const RESULT_SLOT = 0;

export interface Variable {
  readonly slot: number;
  readonly type: TypeName;
}

/** A name that the script uses but does not declare, so its host must supply it. A function's has its arity: `f/2`. */
export interface FreeName {
  readonly name: string;
  readonly slot: number;
  readonly at: number;
}

/** A function of the script's own. Its body is set later, since functions may call each other. */
export interface OwnFunction {
  call(args: Value[]): Value;
}

/** What is known while the main body, or one function, is compiled. Lambdas share the scope that they are in. */
export class Scope {
  slotCount = RESULT_SLOT + 1;
  /** How many expressions have been compiled. A loop's share is what each of its rounds costs. */
  weight = 0;
  loopDepth = 0;
  readonly freeNames = new Map<string, FreeName>();
  private readonly blocks = [new Map<string, Variable>()];

  constructor(
    readonly functions: ReadonlyMap<string, OwnFunction>,
    private readonly seesHost: boolean,
  ) {}

  within<Result>(compile: () => Result): Result {
    this.blocks.push(new Map());
    const result = compile();
    this.blocks.pop();
    return result;
  }

  declare({ name, type, at }: Parameter): Variable {
    if (this.declared(name) !== undefined) throw new SyntaxFault(`variable [${name}] is already defined`, at);
    const variable = { slot: this.slotCount++, type };
    this.blocks[this.blocks.length - 1].set(name, variable);
    return variable;
  }

  declared(name: string): Variable | undefined {
    return this.blocks.find((block) => block.has(name))?.get(name);
  }

  slotOf(name: string, at: number): number {
    const known = this.declared(name) ?? this.freeNames.get(name);
    if (known !== undefined) return known.slot;
    if (!this.seesHost) throw unresolved({ name, at });
    this.freeNames.set(name, { name, at, slot: this.slotCount });
    return this.slotCount++;
  }
}

export function unresolved({ name, at }: Pick<FreeName, 'name' | 'at'>): SyntaxFault {
  const [word, arity] = name.split('/');
  return new SyntaxFault(
    arity === undefined ? `cannot resolve symbol [${word}]` : `Unknown call [${word}] with [${arity}] arguments.`,
    at,
  );
}
