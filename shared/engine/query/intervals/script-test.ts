import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { compileScript, parseScript } from '#shared/script/index.js';
import type { Scope } from '../parser.js';
import type { Interval } from './algebra.js';

/** The script sees `interval.start`, `interval.end` and `interval.gaps`. */
export function scriptTest(json: Json | undefined, { context }: Scope): (interval: Interval) => boolean {
  const script = compileScript(parseScript(json), () => context.shard.checkpoint());
  return ({ start, end, gaps }) => {
    const verdict = script.run({ interval: { start, end, gaps } });
    if (typeof verdict !== 'boolean') throw illegalArgument('the script of an interval filter must return a boolean');
    return verdict;
  };
}
