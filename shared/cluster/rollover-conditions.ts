import type { ShardStats } from '#proto/v1/shards.js';
import { illegalArgument, validationFailed } from '../errors/common.js';
import { parseBytes, parseDurationMs } from '../settings/units.js';

/** What conditions are checked against. */
export interface Growth {
  readonly ageMs: number;
  /** Only what has been refreshed is in their segments. */
  readonly primaries: readonly ShardStats[];
}

export interface Condition {
  readonly name: string;
  readonly text: string;
  readonly isMinimum: boolean;
  readonly needsStats: boolean;
  isMet(growth: Growth): boolean;
}

interface Measure {
  parse(text: string, name: string): number;
  of(growth: Growth): number;
}

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
const docsOf = ({ segments }: ShardStats): number => sum(segments.map(({ liveDocs }) => liveDocs));
const bytesOf = ({ segments }: ShardStats): number => sum(segments.map(({ sizeBytes }) => sizeBytes));

/** Each has a `max_` and a `min_` condition. */
const MEASURES = new Map<string, Measure>([
  ['age', { parse: parseDurationMs, of: ({ ageMs }) => ageMs }],
  ['docs', { parse: parseCount, of: ({ primaries }) => sum(primaries.map(docsOf)) }],
  ['size', { parse: parseBytes, of: ({ primaries }) => sum(primaries.map(bytesOf)) }],
  ['primary_shard_docs', { parse: parseCount, of: ({ primaries }) => Math.max(0, ...primaries.map(docsOf)) }],
  ['primary_shard_size', { parse: parseBytes, of: ({ primaries }) => Math.max(0, ...primaries.map(bytesOf)) }],
]);

export function readConditions(given: ReadonlyMap<string, string>): Condition[] {
  const conditions = [...given].map(([name, text]) => readCondition(name, text));
  if (conditions.length === 0 || conditions.some(({ isMinimum }) => !isMinimum)) return conditions;
  throw validationFailed('at least one max_* rollover condition must be set when using min_* conditions');
}

/** One maximum must be reached, and every minimum. */
export function isDue(conditions: readonly Condition[], met: readonly Condition[]): boolean {
  const minimums = conditions.filter(({ isMinimum }) => isMinimum);
  const hasReachedMaximum = conditions.length === 0 || met.some(({ isMinimum }) => !isMinimum);
  return hasReachedMaximum && minimums.every((minimum) => met.includes(minimum));
}

function readCondition(name: string, text: string): Condition {
  const [, bound, measured] = /^(max|min)_(.+)$/.exec(name) ?? [];
  const measure = MEASURES.get(measured);
  if (measure === undefined) throw illegalArgument(`unknown rollover condition [${name}]`);
  const threshold = measure.parse(text, name);
  if (threshold < 0) throw illegalArgument(`[${name}] must not be negative: [${text}]`);
  const isMet = (growth: Growth): boolean => measure.of(growth) >= threshold;
  return { name, text, isMinimum: bound === 'min', needsStats: measured !== 'age', isMet };
}

function parseCount(text: string, name: string): number {
  if (/^-?\d+$/.test(text)) return Number(text);
  throw illegalArgument(`[${name}] must be a whole number: [${text}]`);
}
