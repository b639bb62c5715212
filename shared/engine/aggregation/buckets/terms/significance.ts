// Ways to score how much more a term belongs to the matches than to the background.
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { readNested } from '../../options.js';

/** Of `size` documents, `count` have the term. */
export interface Share {
  readonly count: number;
  readonly size: number;
}

export type Heuristic = (matches: Share, background: Share) => number;

/** The matches, and all documents, the matches among them. */
type TableScore = (matches: Share, all: Share) => number;

const HEURISTICS = new Map<string, (options: ObjectReader) => Heuristic>([
  ['jlh', () => jlh],
  ['percentage', () => (matches, background) => (background.count === 0 ? 0 : matches.count / background.count)],
  ['chi_square', (options) => overAll(options, signed(options, chiSquare))],
  ['mutual_information', (options) => overAll(options, signed(options, mutualInformation))],
  ['gnd', (options) => overAll(options, googleDistance)],
]);

export function readHeuristic(options: ObjectReader): Heuristic {
  const [name = 'jlh', other] = [...HEURISTICS.keys()].filter((key) => options.object(key) !== undefined);
  if (other !== undefined) throw options.error(`takes one heuristic, and found [${name}] and [${other}]`);
  return readNested(name, options.object(name) ?? {}, HEURISTICS.get(name)!);
}

/** The rise in the term's share, times the factor of that rise. */
function jlh(matches: Share, background: Share): number {
  if (matches.size === 0 || background.size === 0) return 0;
  const [own, usual] = [matches.count / matches.size, Math.max(background.count, 1) / background.size];
  return own > usual ? (own - usual) * (own / usual) : 0;
}

function overAll(options: ObjectReader, score: TableScore): Heuristic {
  const isSuperset = options.boolean('background_is_superset') ?? true;
  return (matches, { count, size }) => {
    if (!isSuperset) return score(matches, { count: count + matches.count, size: size + matches.size });
    if (matches.count <= count && matches.size - matches.count <= size - count) return score(matches, { count, size });
    throw illegalArgument('the background lacks some of the matches: set [background_is_superset] to false');
  };
}

/** These scores are as high for a term that the matches avoid. */
function signed(options: ObjectReader, score: TableScore): TableScore {
  if (options.boolean('include_negatives') ?? false) return score;
  return (matches, all) => {
    const isAvoided = matches.count / matches.size < (all.count - matches.count) / (all.size - matches.size);
    return isAvoided ? -Infinity : score(matches, all);
  };
}

function chiSquare(matches: Share, all: Share): number {
  const excess = matches.count * all.size - matches.size * all.count;
  return (all.size * excess ** 2) / (matches.size * all.count * (all.size - all.count) * (all.size - matches.size));
}

function mutualInformation(matches: Share, all: Share): number {
  const cell = (both: number, byTerm: number, byMatch: number): number =>
    both === 0 ? 0 : (both / all.size) * Math.log((all.size * both) / (byTerm * byMatch));
  const [lacking, others, inOthers] = [all.size - all.count, all.size - matches.size, all.count - matches.count];
  const ofLacking =
    cell(others - inOthers, lacking, others) + cell(matches.size - matches.count, lacking, matches.size);
  return (ofLacking + cell(inOthers, all.count, others) + cell(matches.count, all.count, matches.size)) / Math.LN2;
}

/** Cilibrasi and Vitányi's distance, turned so that near is high. */
function googleDistance(matches: Share, all: Share): number {
  if (matches.count === all.count && matches.count === matches.size) return 1;
  const logs = [Math.log(all.count), Math.log(matches.size)];
  return Math.exp(-(Math.max(...logs) - Math.log(matches.count)) / (Math.log(all.size) - Math.min(...logs)));
}
