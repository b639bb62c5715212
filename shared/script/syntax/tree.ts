import type { Value } from '../values/value.js';

/** Such as `int`, `def`, `Map` or `double[]`. */
export type TypeName = string;

type Node<Kind, Parts> = Readonly<{ kind: Kind; at: number } & Parts>;

export interface Parameter {
  readonly type: TypeName;
  readonly name: string;
  readonly at: number;
}

export type Expression =
  | Node<'literal', { value: Value }>
  | Node<'regex', { pattern: string; flags: string }>
  | Node<'variable', { name: string }>
  | Node<'list', { items: Expression[] }>
  | Node<'map', { entries: [Expression, Expression][] }>
  | Node<'unary', { operator: string; operand: Expression }>
  | Node<'binary', { operator: string; left: Expression; right: Expression }>
  | Node<'conditional', { test: Expression; then: Expression; otherwise: Expression }>
  /** `operator` is that of `+=` and its kin. `x++` is `x += 1` that yields the old value. */
  | Node<'assignment', { target: Expression; operator?: string; value: Expression; yieldsOld?: boolean }>
  | Node<'cast' | 'instanceof', { type: TypeName; operand: Expression }>
  | Node<'field', { target: Expression; name: string; nullSafe: boolean }>
  | Node<'index', { target: Expression; key: Expression }>
  | Node<'method', { target: Expression; name: string; args: Expression[]; nullSafe: boolean }>
  | Node<'function', { name: string; args: Expression[] }>
  | Node<'constant', { type: TypeName; name: string }>
  /** A constructor has the name `new`. */
  | Node<'static', { type: TypeName; name: string; args: Expression[] }>
  | Node<'sizedArray', { type: TypeName; sizes: Expression[] }>
  | Node<'filledArray', { type: TypeName; items: Expression[] }>
  | Node<'lambda', { parameters: Parameter[]; body: Statement[] }>
  /** `owner` is a type, a variable or `this`. */
  | Node<'reference', { owner: string; name: string }>;

export type Statement =
  | Node<'expression' | 'throw', { value: Expression }>
  | Node<'declaration', { variables: (Parameter & { value?: Expression })[] }>
  | Node<'block', { body: Statement[] }>
  | Node<'if', { test: Expression; then: Statement; otherwise?: Statement }>
  | Node<'loop', { start?: Statement; test?: Expression; advance?: Expression; body: Statement; testsFirst: boolean }>
  | Node<'each', { variable: Parameter; items: Expression; body: Statement }>
  | Node<'return', { value?: Expression }>
  | Node<'break' | 'continue', object>
  | Node<'try', { body: Statement; handlers: { variable: Parameter; body: Statement }[] }>;

export interface FunctionDefinition extends Parameter {
  readonly parameters: Parameter[];
  readonly body: Statement[];
}

export interface Tree {
  readonly functions: FunctionDefinition[];
  readonly body: Statement[];
}

export type Of<Union, Kind> = Union extends { kind: infer Own } ? (Kind extends Own ? Union : never) : never;
