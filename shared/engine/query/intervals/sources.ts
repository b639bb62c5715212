import type { IntList } from '../../encoding/lists.js';
import { booleanQuery, checkClauseCount } from '../compound/bool.js';
import { NOTHING, type Query } from '../query.js';
import { inAnyOrder, inOrder, type Interval, type Intervals, repeats, union } from './algebra.js';

/** A rule that finds intervals in a document. */
export interface Source {
  /** The same for equal rules. */
  readonly notation: string;
  /** No interval of it is narrower. */
  readonly widthMin: number;
  readonly candidates: Query;
  /** From the positions of all the query's terms. */
  find(positions: readonly IntList[]): Intervals;
  /**
   * Rules whose union this is. A union keeps only its minimal intervals, and would hide a wider one that alone passes a
   * test, so tests are applied to each of these.
   */
  alternatives?(): readonly Source[];
}

export const NO_INTERVALS: Source = { notation: 'no_match', widthMin: 0, candidates: NOTHING, find: () => [] };

const alternativesOf = (source: Source): readonly Source[] => source.alternatives?.() ?? [source];
const listed = (name: string, parts: readonly Source[]): string =>
  `${name}(${parts.map((part) => part.notation).join()})`;

export function termSource(text: string, index: number, candidates: Query): Source {
  return {
    notation: text,
    widthMin: 1,
    candidates,
    find: (positions) => Array.from(positions[index].view(), (at) => ({ start: at, end: at, gaps: 0 })),
  };
}

export function anyOf(parts: readonly Source[]): Source {
  if (parts.length <= 1) return parts.at(0) ?? NO_INTERVALS;
  const isWord = (part: Source): boolean => part.widthMin === 1 && part.alternatives === undefined;
  const alternatives = (): Source[] => [
    ...(parts.some(isWord) ? [anyOf(parts.filter(isWord))] : []),
    ...parts.filter((part) => !isWord(part)).flatMap(alternativesOf),
  ];
  return {
    notation: listed('or', parts),
    widthMin: Math.min(...parts.map(({ widthMin }) => widthMin)),
    candidates: booleanQuery({ should: parts.map(({ candidates }) => candidates) }),
    find: (positions) => union(parts.map((part) => part.find(positions))),
    alternatives: parts.every(isWord) ? undefined : alternatives,
  };
}

/** A negative `gapsMax` allows any number. */
export function allOf(parts: readonly Source[], isOrdered: boolean, gapsMax = -1): Source {
  if (parts.length <= 1) return parts.at(0) ?? NO_INTERVALS;
  const isPhrase = isOrdered && gapsMax === 0;
  const all = conjunction(isPhrase ? parts : withRepeatsJoined(parts, isOrdered), isOrdered);
  return gapsMax < 0 ? all : filtered(all, `MAXGAPS/${gapsMax}`, () => (interval) => interval.gaps <= gapsMax);
}

/** `testFor` makes the test for one document. */
export function filtered(
  source: Source,
  name: string,
  testFor: (positions: readonly IntList[]) => (interval: Interval) => boolean,
): Source {
  return anyOf(
    alternativesOf(source).map((part) => ({
      notation: listed(name, [part]),
      widthMin: part.widthMin,
      candidates: part.candidates,
      find: (positions) => part.find(positions).filter(testFor(positions)),
    })),
  );
}

/** Takes in the places before it, where analysis dropped words. */
export function extended(source: Source, before: number): Source {
  if (before === 0) return source;
  return {
    notation: listed(`EXTEND/${before}`, [source]),
    widthMin: source.widthMin + before,
    candidates: source.candidates,
    find: (positions) =>
      source.find(positions).map((interval) => ({ ...interval, start: Math.max(0, interval.start - before) })),
  };
}

function conjunction(parts: readonly Source[], isOrdered: boolean): Source {
  if (parts.length === 1) return parts[0];
  const alternatives = (): Source[] => {
    let choices: Source[][] = [[]];
    for (const options of parts.map(alternativesOf)) {
      checkClauseCount(choices.length * options.length);
      choices = choices.flatMap((chosen) => options.map((option) => [...chosen, option]));
    }
    return choices.map((chosen) => conjunction(chosen, isOrdered));
  };
  return {
    notation: listed(isOrdered ? 'ORDERED' : 'UNORDERED', parts),
    widthMin: parts.reduce((sum, { widthMin }) => sum + widthMin, 0),
    candidates: booleanQuery({ filter: parts.map(({ candidates }) => candidates) }),
    find: (positions) => (isOrdered ? inOrder : inAnyOrder)(parts.map((part) => part.find(positions))),
    alternatives: parts.some((part) => part.alternatives !== undefined) ? alternatives : undefined,
  };
}

/** A rule that is given twice must be met twice. As in Lucene, the repeat does not count towards `widthMin`. */
function withRepeatsJoined(parts: readonly Source[], isOrdered: boolean): Source[] {
  const groups: Source[][] = [];
  for (const part of parts) {
    const group = (isOrdered ? groups.slice(-1) : groups).find(([first]) => first.notation === part.notation);
    if (group === undefined) groups.push([part]);
    else group.push(part);
  }
  return groups.map((group) => {
    if (group.length === 1) return group[0];
    const find: Source['find'] = (positions) => repeats(group[0].find(positions), group.length);
    return { notation: listed('REPEAT', group), widthMin: group[0].widthMin, candidates: group[0].candidates, find };
  });
}
