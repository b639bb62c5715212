// Each node becomes a closure over those of its children. One that can fail first tells the meter where it is.
import { meter } from '../meter.js';
import { filledArray, sizedArray } from '../library/arrays.js';
import { fieldReader, readIndex } from '../library/members.js';
import { compilePattern, REGEX_OPERATORS } from '../library/regex.js';
import type { Expression, Of } from '../syntax/tree.js';
import { asBoolean, asInt, castTo, isInstance } from '../values/casts.js';
import { Dictionary } from '../values/dictionary.js';
import { BINARY, UNARY } from '../values/operators.js';
import type { Value } from '../values/value.js';
import { compileAssignment } from './assignments.js';
import {
  compileConstant,
  compileFunctionCall,
  compileLambda,
  compileMethodCall,
  compileReference,
  compileStaticCall,
} from './calls.js';
import type { Evaluate, Frame, Scope } from './scope.js';

export function compileExpression(node: Expression, scope: Scope): Evaluate {
  scope.weight++;
  switch (node.kind) {
    case 'literal':
      return constant(node.value);
    case 'regex':
      return constant(compilePattern(node.pattern, node.flags, node.at));
    case 'constant':
      return constant(compileConstant(node));
    case 'variable':
      return variable(scope.slotOf(node.name, node.at));
    case 'list':
      return applied(node, compileAll(node.items, scope), listOf);
    case 'map':
      return applied(node, compileAll(node.entries.flat(), scope), mapOfPairs);
    case 'filledArray':
      return applied(node, compileAll(node.items, scope), (items) => filledArray(node.type, items));
    case 'sizedArray':
      return applied(node, compileAll(node.sizes, scope), (sizes) => sizedArray(node.type, sizes.map(asInt)));
    case 'unary':
      return applied(node, compileExpression(node.operand, scope), UNARY[node.operator]);
    case 'cast':
      return applied(node, compileExpression(node.operand, scope), castTo(node.type, true));
    case 'instanceof':
      return applied(node, compileExpression(node.operand, scope), (value) => isInstance(value, node.type));
    case 'field':
      return applied(node, compileExpression(node.target, scope), fieldReader(node.name, node.nullSafe));
    case 'index':
      return combined(node, compileExpression(node.target, scope), compileExpression(node.key, scope), readIndex);
    case 'binary':
      return compileBinary(node, scope);
    case 'conditional':
      return compileConditional(node, scope);
    case 'assignment':
      return compileAssignment(node, scope);
    case 'method':
      return compileMethodCall(node, scope);
    case 'function':
      return compileFunctionCall(node, scope);
    case 'static':
      return compileStaticCall(node, scope);
    case 'lambda':
      return compileLambda(node, scope);
    case 'reference':
      return compileReference(node, scope);
  }
}

export function compileAll(nodes: readonly Expression[], scope: Scope): (frame: Frame) => Value[] {
  const parts = nodes.map((node) => compileExpression(node, scope));
  return (frame) => parts.map((part) => part(frame));
}

export function compileTest(node: Expression, scope: Scope): (frame: Frame) => boolean {
  return applied(node, compileExpression(node, scope), asBoolean);
}

export function applied<Operand, Result>(
  { at }: { at: number },
  operand: (frame: Frame) => Operand,
  operate: (operand: Operand) => Result,
): (frame: Frame) => Result {
  return (frame) => {
    const value = operand(frame);
    meter.at = at;
    return operate(value);
  };
}

function combined(
  { at }: Expression,
  left: Evaluate,
  right: Evaluate,
  operate: (a: Value, b: Value) => Value,
): Evaluate {
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    meter.at = at;
    return operate(a, b);
  };
}

function constant(value: Value): Evaluate {
  return () => value;
}

function variable(slot: number): Evaluate {
  return (frame) => frame[slot];
}

function listOf(items: Value[]): Value {
  meter.allocateElements(items.length + 1);
  return items;
}

function mapOfPairs(keysAndValues: Value[]): Value {
  meter.allocateElements(8);
  const map = new Dictionary();
  for (let i = 0; i < keysAndValues.length; i += 2) map.set(keysAndValues[i], keysAndValues[i + 1]);
  return map;
}

function compileBinary(node: Of<Expression, 'binary'>, scope: Scope): Evaluate {
  const { operator } = node;
  if (operator === '&&' || operator === '||') {
    const [first, second] = [compileTest(node.left, scope), compileTest(node.right, scope)];
    return operator === '&&' ? (frame) => first(frame) && second(frame) : (frame) => first(frame) || second(frame);
  }
  const [left, right] = [compileExpression(node.left, scope), compileExpression(node.right, scope)];
  if (operator === '?:') return (frame) => left(frame) ?? right(frame);
  return combined(node, left, right, BINARY[operator] ?? REGEX_OPERATORS[operator]);
}

function compileConditional(node: Of<Expression, 'conditional'>, scope: Scope): Evaluate {
  const test = compileTest(node.test, scope);
  const [then, otherwise] = [compileExpression(node.then, scope), compileExpression(node.otherwise, scope)];
  return (frame) => (test(frame) ? then(frame) : otherwise(frame));
}
