import { illegalArgument } from '#shared/errors/common.js';

/**
 * How many of `count` optional clauses a rule requires. A rule is a number or a percentage, negative for how many may
 * be missed, or a list like `2<-25% 9<-3`, in which each part holds above its count and all are required below.
 */
export function minimumShouldMatch(rule: string | undefined, count: number): number {
  if (rule === undefined) return 0;
  let required = count;
  for (const part of rule
    .trim()
    .replaceAll(/\s*<\s*/g, '<')
    .split(/\s+/)) {
    const [, above, amount, percent] = /^(?:(\d+)<)?([+-]?\d+)(%?)$/.exec(part) ?? [];
    if (amount === undefined) throw illegalArgument(`[minimum_should_match] cannot be [${rule}]`);
    if (above !== undefined && count <= Number(above)) break;
    const clauses = percent === '' ? Number(amount) : Math.trunc((count * Number(amount)) / 100);
    required = Number(amount) < 0 ? count + clauses : clauses;
  }
  return Math.max(0, required);
}
