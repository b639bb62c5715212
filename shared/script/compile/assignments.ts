import { SyntaxFault } from '../errors.js';
import { readIndex, writeIndex } from '../library/members.js';
import { meter } from '../meter.js';
import type { Expression, Of } from '../syntax/tree.js';
import { castTo } from '../values/casts.js';
import { BINARY } from '../values/operators.js';
import { compileExpression } from './expressions.js';
import type { Evaluate, Scope } from './scope.js';

type Assignment = Of<Expression, 'assignment'>;

export function compileAssignment(node: Assignment, scope: Scope): Evaluate {
  const { target } = node;
  if (target.kind === 'variable') return toVariable(node, target, scope);
  if (target.kind === 'index') return toMember(node, target.target, target.key, scope);
  if (target.kind === 'field' && !target.nullSafe) {
    return toMember(node, target.target, { kind: 'literal', at: target.at, value: target.name }, scope);
  }
  throw new SyntaxFault('invalid assignment: the left-hand side cannot be assigned a value', node.at);
}

function toVariable(node: Assignment, { name, at: nameAt }: Of<Expression, 'variable'>, scope: Scope): Evaluate {
  const { at, operator, yieldsOld } = node;
  const slot = scope.slotOf(name, nameAt);
  const operate = operator === undefined ? undefined : BINARY[operator];
  // As in Java, `i += 0.5` narrows its result where `i = i + 0.5` is refused.
  const cast = castTo(scope.declared(name)?.type ?? 'def', operate !== undefined);
  const value = compileExpression(node.value, scope);
  return (frame) => {
    const old = frame[slot];
    const given = value(frame);
    meter.at = at;
    frame[slot] = cast(operate === undefined ? given : operate(old, given));
    return yieldsOld ? old : frame[slot];
  };
}

function toMember(node: Assignment, ownerNode: Expression, keyNode: Expression, scope: Scope): Evaluate {
  const { operator, yieldsOld, target } = node;
  const operate = operator === undefined ? undefined : BINARY[operator];
  const [ownerOf, keyOf, valueOf] = [ownerNode, keyNode, node.value].map((part) => compileExpression(part, scope));
  return (frame) => {
    const owner = ownerOf(frame);
    const key = keyOf(frame);
    meter.at = target.at;
    const old = operate === undefined ? null : readIndex(owner, key);
    const given = valueOf(frame);
    meter.at = target.at;
    const value = operate === undefined ? given : operate(old, given);
    writeIndex(owner, key, value, operate !== undefined);
    return yieldsOld ? old : value;
  };
}
