/** Some numbers that lie close together. */
export interface Cell {
  min: number;
  max: number;
  sum: number;
  count: number;
}

/** Neighbouring cells, the first of which has the place `first`. */
interface Run extends Pick<Cell, 'sum' | 'count'> {
  readonly first: number;
}

export function centreOf({ sum, count }: Pick<Cell, 'sum' | 'count'>): number {
  return sum / count;
}

/** What is left if the two groups with the nearest centres are joined again and again, until there are `groupsMax`. */
export function cluster<Item extends Cell>(cells: readonly Item[], groupsMax: number): Item[][] {
  const sorted = cells.toSorted((a, b) => centreOf(a) - centreOf(b));
  const gaps = gapsAtJoining(sorted);
  const lastJoined = [...gaps.keys()].filter((place) => gaps[place] > 0).sort((a, b) => gaps[b] - gaps[a]);
  const starts = lastJoined.slice(0, groupsMax).sort((a, b) => a - b);
  return starts.map((start, i) => sorted.slice(start, starts[i + 1]));
}

/**
 * For each cell, how far apart the centres are when its group is joined with the one before it. A join only widens the
 * gaps beside it, so a gap that is no wider than those can be closed at once, and one sweep closes them all.
 */
function gapsAtJoining(sorted: readonly Cell[]): number[] {
  const gaps = sorted.map(() => Infinity);
  const ahead: Run[] = sorted.map(({ sum, count }, first) => ({ sum, count, first })).reverse();
  const behind: Run[] = [];
  const gapOf = (left?: Run, right?: Run): number => (left && right ? centreOf(right) - centreOf(left) : Infinity);
  while (ahead.length > 0 || behind.length > 1) {
    const [left, right, next] = [behind.at(-2), behind.at(-1), ahead.at(-1)];
    if (left === undefined || right === undefined || gapOf(left, right) > gapOf(right, next)) {
      behind.push(ahead.pop()!);
      continue;
    }
    gaps[right.first] = gapOf(left, right);
    behind.length -= 2;
    ahead.push({ first: left.first, sum: left.sum + right.sum, count: left.count + right.count });
  }
  return gaps;
}
