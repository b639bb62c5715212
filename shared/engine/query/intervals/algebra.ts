// Minimal intervals, after Boldi and Vigna. In every list, no interval contains another, so both ends ascend.

export interface Interval {
  readonly start: number;
  /** Included. */
  readonly end: number;
  /** Positions within it that none of its parts covers. */
  readonly gaps: number;
  /** Its gaps are also those of an unordered interval that it is a part of. */
  readonly isRepeat?: boolean;
}

export type Intervals = readonly Interval[];

export const widthOf = ({ start, end }: Interval): number => end - start + 1;

export function union(lists: readonly Intervals[]): Intervals {
  return minimal(lists.flat());
}

/** One interval of each list, each after the one before. */
export function inOrder(lists: readonly Intervals[]): Intervals {
  const next = lists.map(() => 0);
  const found: Interval[] = [];
  for (const first of lists[0]) {
    const parts = [first];
    for (let i = 1; i < lists.length; i++) {
      while (next[i] < lists[i].length && lists[i][next[i]].start <= parts[i - 1].end) next[i]++;
      if (next[i] === lists[i].length) return minimal(found);
      parts.push(lists[i][next[i]]);
    }
    found.push(spanning(parts));
  }
  return minimal(found);
}

/** One interval of each list. They may overlap. */
export function inAnyOrder(lists: readonly Intervals[]): Intervals {
  const next = lists.map(() => 0);
  const found: Interval[] = [];
  while (lists.every((list, i) => next[i] < list.length)) {
    const parts = lists.map((list, i) => list[next[i]]);
    const whole = spanning(parts);
    found.push({ ...whole, gaps: parts.reduce((gaps, part) => gaps + (part.isRepeat ? part.gaps : 0), whole.gaps) });
    next[parts.findIndex(({ start }) => start === whole.start)]++;
  }
  return minimal(found);
}

/** Each run of `count` neighbours. */
export function repeats(list: Intervals, count: number): Intervals {
  return list.slice(count - 1).map((_, first) => ({ ...spanning(list.slice(first, first + count)), isRepeat: true }));
}

/** Whether an interval stands in some relation to any of the others. */
export const RELATIONS = {
  containing: ({ start, end }, others) => (firstOf(others, (other) => other.start >= start)?.end ?? Infinity) <= end,
  contained_by: ({ start, end }, others) => (firstOf(others, (other) => other.end >= end)?.start ?? Infinity) <= start,
  overlapping: ({ start, end }, others) => (firstOf(others, (other) => other.end >= start)?.start ?? Infinity) <= end,
  before: ({ end }, others) => end < (others.at(-1)?.start ?? -1),
  after: ({ start }, others) => start > (others.at(0)?.end ?? Infinity),
} satisfies Record<string, (interval: Interval, others: Intervals) => boolean>;

/** `holds` is false up to some interval, and true from there on. */
function firstOf(list: Intervals, holds: (interval: Interval) => boolean): Interval | undefined {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (holds(list[middle])) high = middle;
    else low = middle + 1;
  }
  return list.at(low);
}

function spanning(parts: Intervals): Interval {
  const start = Math.min(...parts.map((part) => part.start));
  const end = Math.max(...parts.map((part) => part.end));
  return { start, end, gaps: parts.reduce((left, part) => left - widthOf(part), end - start + 1) };
}

function minimal(intervals: Interval[]): Intervals {
  intervals.sort((a, b) => a.end - b.end || b.start - a.start);
  const kept: Interval[] = [];
  for (const interval of intervals) if (interval.start > (kept.at(-1)?.start ?? -1)) kept.push(interval);
  return kept;
}
