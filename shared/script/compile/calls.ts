import { badArgument, SyntaxFault } from '../errors.js';
import { constantOf, isTypeName, staticMethodOf } from '../library/classes.js';
import { methodCaller } from '../library/members.js';
import { meter } from '../meter.js';
import type { Expression, Of, Parameter, Statement } from '../syntax/tree.js';
import { asLambda, castTo } from '../values/casts.js';
import type { Value } from '../values/value.js';
import { applied, compileAll, compileExpression } from './expressions.js';
import type { Evaluate, Frame, Scope } from './scope.js';
import { compileBody } from './statements.js';

export function compileMethodCall(node: Of<Expression, 'method'>, scope: Scope): Evaluate {
  const { at, nullSafe } = node;
  const target = compileExpression(node.target, scope);
  const args = compileAll(node.args, scope);
  const call = methodCaller(node.name, node.args.length);
  return (frame) => {
    const self = target(frame);
    if (self === null && nullSafe) return null;
    const values = args(frame);
    meter.at = at;
    return call(self, values);
  };
}

export function compileStaticCall(node: Of<Expression, 'static'>, scope: Scope): Evaluate {
  const { type, name, args, at } = node;
  const method = staticMethodOf(type, name, args.length);
  if (method === undefined) {
    const what = name === 'new' ? `constructor [${type}, <init>` : `static method [${type}, ${name}`;
    throw new SyntaxFault(`${what}/${args.length}] not found`, at);
  }
  return applied(node, compileAll(args, scope), (values) => method(...values));
}

export function compileConstant({ type, name, at }: Of<Expression, 'constant'>): Value {
  const value = constantOf(type, name);
  if (value === undefined) throw new SyntaxFault(`static field [${type}, ${name}] not found`, at);
  return value;
}

/** A function of the script's own, or else of its host. */
export function compileFunctionCall(node: Of<Expression, 'function'>, scope: Scope): Evaluate {
  const signature = `${node.name}/${node.args.length}`;
  const args = compileAll(node.args, scope);
  const own = scope.functions.get(signature);
  if (own !== undefined) return applied(node, args, (values) => own.call(values));
  const slot = scope.slotOf(signature, node.at);
  return (frame) => {
    const values = args(frame);
    meter.at = node.at;
    return asLambda(frame[slot])(...values);
  };
}

/** The body of a function or a lambda. It runs in the frame that it is given. */
export function compileCallable(
  parameters: readonly Parameter[],
  body: readonly Statement[],
  scope: Scope,
): (frame: Frame, args: Value[]) => Value {
  const { loopDepth, weight } = scope;
  scope.loopDepth = 0;
  const { slots, run } = scope.within(() => ({
    slots: parameters.map((parameter) => scope.declare(parameter).slot),
    run: compileBody(body, scope),
  }));
  scope.loopDepth = loopDepth;
  const casts = parameters.map(({ type }) => castTo(type, false));
  const steps = scope.weight - weight + 4;
  return (frame, args) => {
    if (args.length !== slots.length)
      throw badArgument(`a lambda takes [${slots.length}] arguments where [${args.length}] are given`);
    meter.step(steps);
    for (let i = 0; i < slots.length; i++) frame[slots[i]] = casts[i](args[i]);
    return meter.nested(run, frame);
  };
}

/** It captures variables by value, as Java's lambdas do. */
export function compileLambda({ parameters, body }: Of<Expression, 'lambda'>, scope: Scope): Evaluate {
  const call = compileCallable(parameters, body, scope);
  return (frame) => {
    meter.allocate(64 + frame.length * 8);
    const captured = frame.slice();
    return (...args) => call(captured, args);
  };
}

/** Which overload is meant shows only once the arguments are there. */
export function compileReference({ owner, name, at }: Of<Expression, 'reference'>, scope: Scope): Evaluate {
  if (owner === 'this') {
    return () =>
      (...args) => {
        const own = scope.functions.get(`${name}/${args.length}`);
        if (own === undefined) throw badArgument(`Unknown call [${name}] with [${args.length}] arguments.`);
        return own.call(args);
      };
  }
  if (isTypeName(owner)) {
    return () =>
      (...args) => {
        const method = staticMethodOf(owner, name, args.length);
        return method === undefined
          ? methodCaller(name, args.length - 1)(args[0] ?? null, args.slice(1))
          : method(...args);
      };
  }
  const slot = scope.slotOf(owner, at);
  return (frame) => {
    const self = frame[slot];
    return (...args) => methodCaller(name, args.length)(self, args);
  };
}
