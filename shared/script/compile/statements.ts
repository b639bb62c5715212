import { SyntaxFault } from '../errors.js';
import { asThrown, caught, JavaException } from '../library/exceptions.js';
import { meter } from '../meter.js';
import type { Of, Statement } from '../syntax/tree.js';
import { asItems, cannotCast, castTo, defaultOf, isInstance } from '../values/casts.js';
import { applied, compileExpression, compileTest } from './expressions.js';
import { type Evaluate, type Frame, RESULT_SLOT, type Scope } from './scope.js';

/** How a statement ended, if not by running to its end. */
type Jump = 'break' | 'continue' | 'return' | undefined;
type Execute = (frame: Frame) => Jump;

/** A body yields what it returns, or else the value of the expression that it ends with. */
export function compileBody(body: readonly Statement[], scope: Scope): Evaluate {
  const [only] = body;
  if (body.length === 1 && (only.kind === 'expression' || only.kind === 'return') && only.value !== undefined) {
    return compileExpression(only.value, scope);
  }
  const execute = compileBlock(returningLast(body), scope);
  return (frame) => (execute(frame) === 'return' ? frame[RESULT_SLOT] : null);
}

function returningLast(body: readonly Statement[]): Statement[] {
  return body.map((statement, i) => (i === body.length - 1 ? returning(statement) : statement));
}

function returning(node: Statement): Statement {
  if (node.kind === 'expression') return { kind: 'return', at: node.at, value: node.value };
  if (node.kind === 'block') return { ...node, body: returningLast(node.body) };
  if (node.kind === 'if')
    return { ...node, then: returning(node.then), otherwise: node.otherwise && returning(node.otherwise) };
  if (node.kind !== 'try') return node;
  const handlers = node.handlers.map((handler) => ({ ...handler, body: returning(handler.body) }));
  return { ...node, body: returning(node.body), handlers };
}

function compileStatement(node: Statement, scope: Scope): Execute {
  scope.weight++;
  switch (node.kind) {
    case 'expression': {
      const evaluate = compileExpression(node.value, scope);
      return (frame) => void evaluate(frame);
    }
    case 'return':
      return compileReturn(node, scope);
    case 'throw':
      return applied(node, compileExpression(node.value, scope), (value) => {
        throw value instanceof JavaException ? value.thrown : cannotCast(value, 'Exception');
      });
    case 'break':
    case 'continue':
      if (scope.loopDepth === 0) throw new SyntaxFault(`[${node.kind}] is outside of a loop`, node.at);
      return () => node.kind;
    case 'declaration':
      return compileDeclaration(node, scope);
    case 'block':
      return compileBlock(node.body, scope);
    case 'if':
      return compileBranch(node, scope);
    case 'loop':
      return scope.within(() => compileLoop(node, scope));
    case 'each':
      return scope.within(() => compileEach(node, scope));
    case 'try':
      return compileTry(node, scope);
  }
}

function compileBlock(body: readonly Statement[], scope: Scope): Execute {
  const statements = scope.within(() => body.map((statement) => compileStatement(statement, scope)));
  if (statements.length === 1) return statements[0];
  return (frame) => {
    for (const execute of statements) {
      const jump = execute(frame);
      if (jump !== undefined) return jump;
    }
    return undefined;
  };
}

function compileReturn({ value }: Of<Statement, 'return'>, scope: Scope): Execute {
  const evaluate = value && compileExpression(value, scope);
  return (frame) => {
    frame[RESULT_SLOT] = evaluate === undefined ? null : evaluate(frame);
    return 'return';
  };
}

function compileDeclaration({ variables }: Of<Statement, 'declaration'>, scope: Scope): Execute {
  const initialisers = variables.map((variable) => {
    const value = variable.value ?? { kind: 'literal', at: variable.at, value: defaultOf(variable.type) };
    const evaluate = applied(value, compileExpression(value, scope), castTo(variable.type, false));
    return { evaluate, slot: scope.declare(variable).slot };
  });
  return (frame) => {
    for (const { slot, evaluate } of initialisers) frame[slot] = evaluate(frame);
    return undefined;
  };
}

function compileBranch(node: Of<Statement, 'if'>, scope: Scope): Execute {
  const test = compileTest(node.test, scope);
  const then = compileBlock([node.then], scope);
  const otherwise = node.otherwise && compileBlock([node.otherwise], scope);
  return (frame) => (test(frame) ? then(frame) : otherwise?.(frame));
}

/** One round of a loop, which pays for all that has been compiled since the scope had `weightBefore`. */
function compileRound({ body, at }: Of<Statement, 'loop' | 'each'>, scope: Scope, weightBefore: number): Execute {
  scope.loopDepth++;
  const execute = compileStatement(body, scope);
  scope.loopDepth--;
  const steps = scope.weight - weightBefore;
  return (frame) => {
    meter.at = at;
    meter.iterate(steps);
    return execute(frame);
  };
}

function compileLoop(node: Of<Statement, 'loop'>, scope: Scope): Execute {
  const isEndless = node.test === undefined || (node.test.kind === 'literal' && node.test.value === true);
  if (isEndless && node.body.kind === 'block' && node.body.body.length === 0)
    throw new SyntaxFault('no paths escape from the loop', node.at);
  const start = node.start && compileStatement(node.start, scope);
  const { weight } = scope;
  const test = node.test === undefined ? () => true : compileTest(node.test, scope);
  const advance = node.advance && compileExpression(node.advance, scope);
  const round = compileRound(node, scope, weight);
  return (frame) => {
    start?.(frame);
    for (let goesOn = !node.testsFirst || test(frame); goesOn; goesOn = test(frame)) {
      const jump = round(frame);
      if (jump === 'return') return jump;
      if (jump === 'break') break;
      advance?.(frame);
    }
    return undefined;
  };
}

function compileEach(node: Of<Statement, 'each'>, scope: Scope): Execute {
  const itemsOf = applied(node.items, compileExpression(node.items, scope), asItems);
  const cast = castTo(node.variable.type, true);
  const { slot } = scope.declare(node.variable);
  const round = compileRound(node, scope, scope.weight);
  return (frame) => {
    for (const item of itemsOf(frame)) {
      frame[slot] = cast(item);
      const jump = round(frame);
      if (jump === 'return') return jump;
      if (jump === 'break') break;
    }
    return undefined;
  };
}

/** Unwinding takes about as long as this many operators. */
const STEPS_PER_CATCH = 200;

function compileTry(node: Of<Statement, 'try'>, scope: Scope): Execute {
  const body = compileBlock([node.body], scope);
  const handlers = node.handlers.map(({ variable, body }) =>
    scope.within(() => ({ ...scope.declare(variable), execute: compileStatement(body, scope) })),
  );
  return (frame) => {
    try {
      return body(frame);
    } catch (error) {
      const exception = caught(asThrown(error));
      const handler = handlers.find(({ type }) => isInstance(exception, type));
      if (handler === undefined) throw error;
      meter.step(STEPS_PER_CATCH);
      frame[handler.slot] = exception;
      return handler.execute(frame);
    }
  };
}
