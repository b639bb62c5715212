// Painless, for hosts that have no documents to offer. Those that do use shared/engine/script.
import { programOf } from './compile/program.js';
import type { ScriptSpec } from './spec.js';
import { freeze, fromJson, fromPlain, mapOf, type Plain, type PlainObject, toPlain } from './values/convert.js';

export { parseScript, type ScriptSpec } from './spec.js';
export type { Plain } from './values/convert.js';

/** By name. The members of `params` join the script's own. */
export type Variables = PlainObject;

export interface CompiledScript {
  run(variables?: Variables): Plain;
}

/** Throws a `script_exception` if the source is at fault, as does a run that fails or meets a limit. */
export function compileScript(spec: ScriptSpec, checkpoint?: () => void): CompiledScript {
  const program = programOf(spec.source);
  const own = Object.entries(spec.params).map(([name, json]) => [name, freeze(fromJson(json))] as const);
  return {
    run(variables = {}) {
      const params = mapOf((variables.params ?? {}) as PlainObject, fromPlain);
      for (const [name, value] of own) if (!params.has(name)) params.supply(name, value);
      const frame = program.frame((name) => {
        if (name === 'params') return params;
        return Object.hasOwn(variables, name) ? fromPlain(variables[name]) : undefined;
      });
      return program.run(frame, toPlain, checkpoint);
    },
  };
}
