import { LRUCache } from 'lru-cache';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { compileError, scriptException, SyntaxFault } from '../errors.js';
import { asThrown } from '../library/exceptions.js';
import { meter } from '../meter.js';
import { parse } from '../syntax/parser.js';
import type { FunctionDefinition } from '../syntax/tree.js';
import { castTo } from '../values/casts.js';
import type { Value } from '../values/value.js';
import { compileCallable } from './calls.js';
import { type Evaluate, type Frame, type OwnFunction, Scope, unresolved } from './scope.js';
import { compileBody } from './statements.js';

const SOURCE_BYTES_MAX = 65_535;

/** A compiled source. It holds nothing of any run, so requests share it. */
export class Program {
  private readonly scope: Scope;
  private readonly body: Evaluate;

  constructor(private readonly source: string) {
    try {
      const { functions, body } = parse(source);
      this.scope = new Scope(compileFunctions(functions), true);
      this.body = compileBody(body, this.scope);
    } catch (error) {
      // The parser bounds nesting, but a chain of thousands of operators is as deep a tree.
      const fault = error instanceof RangeError ? new SyntaxFault('the script is too deeply nested', 0) : error;
      throw fault instanceof SyntaxFault ? compileError(source, fault) : fault;
    }
  }

  /** Where a frame holds a variable of the host's. Undefined if the script does not use it. */
  slotOf(name: string): number | undefined {
    return this.scope.freeNames.get(name)?.slot;
  }

  /** A frame for any number of runs. A name for which `supply` has nothing is a compile error. */
  frame(supply: (name: string) => Value | undefined): Frame {
    const frame = new Array<Value>(this.scope.slotCount).fill(null);
    for (const free of this.scope.freeNames.values()) {
      const value = supply(free.name);
      if (value === undefined) throw compileError(this.source, unresolved(free));
      frame[free.slot] = value;
    }
    return frame;
  }

  /** `convert` takes the result out, within the run's limits. `checkpoint` is called now and then, and may throw. */
  run<Result>(frame: Frame, convert: (result: Value) => Result, checkpoint?: () => void): Result {
    meter.start(checkpoint);
    let hasRun = false;
    try {
      meter.step(this.scope.weight);
      const result = this.body(frame);
      hasRun = true;
      return convert(result);
    } catch (error) {
      const thrown = hasRun && error instanceof PleiadError ? undefined : asThrown(error);
      throw thrown === undefined ? error : scriptException('runtime error', this.source, meter.at, thrown);
    } finally {
      meter.stop();
    }
  }
}

function compileFunctions(definitions: readonly FunctionDefinition[]): Map<string, OwnFunction> {
  const functions = new Map<string, OwnFunction>();
  const declared = definitions.map(({ name, parameters, at }) => {
    const signature = `${name}/${parameters.length}`;
    if (functions.has(signature)) throw new SyntaxFault(`found duplicate function [${signature}].`, at);
    const own: OwnFunction = { call: () => null };
    functions.set(signature, own);
    return own;
  });
  definitions.forEach(({ type, parameters, body }, i) => {
    const scope = new Scope(functions, false);
    const call = compileCallable(parameters, body, scope);
    const cast = castTo(type, false);
    declared[i].call = (args) => cast(call(new Array<Value>(scope.slotCount), args));
  });
  return functions;
}

const programs = new LRUCache<string, Program>({
  max: 500,
  maxSize: 1 << 20,
  sizeCalculation: (_, source) => source.length + 1,
  memoMethod: (source) => new Program(source),
});

export function programOf(source: string): Program {
  const bytes = Buffer.byteLength(source);
  if (bytes > SOURCE_BYTES_MAX) {
    throw illegalArgument(
      `exceeded max allowed inline script size in bytes [${SOURCE_BYTES_MAX}] with size [${bytes}]`,
    );
  }
  return programs.memo(source);
}
