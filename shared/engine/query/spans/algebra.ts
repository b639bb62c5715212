// Spans as Lucene enumerates them. Unlike intervals they may contain one another. Every list is ordered by start.

export interface Span {
  readonly start: number;
  /** Not included. */
  readonly end: number;
  /** A span adds `1 / (1 + looseness)` to the frequency. */
  readonly looseness: number;
}

export type Spans = readonly Span[];

const byPlace = (a: Span, b: Span): number => a.start - b.start || a.end - b.end;

export function merged(lists: readonly Spans[]): Spans {
  return lists.flat().sort(byPlace);
}

export function nearInOrder([firsts, ...rest]: readonly Spans[], slop: number): Spans {
  const readers = rest.map(skipper);
  return firsts.flatMap(({ start, end }) => {
    let looseness = 0;
    for (const skip of readers) {
      const next = skip((span) => span.start < end);
      if (next === undefined) return [];
      looseness += next.start - end;
      end = next.end;
    }
    return looseness <= slop ? [{ start, end, looseness }] : [];
  });
}

export function nearInAnyOrder(lists: readonly Spans[], slop: number): Spans {
  const next = lists.map(() => 0);
  const found: Span[] = [];
  let end = 0;
  while (lists.every((list, i) => next[i] < list.length)) {
    const parts = lists.map((list, i) => list[next[i]]);
    const first = parts.reduce((least, part) => (byPlace(part, least) < 0 ? part : least));
    end = Math.max(end, ...parts.map((part) => part.end));
    const covered = parts.reduce((sum, part) => sum + part.end - part.start, 0);
    if (end - first.start - covered <= slop) found.push({ start: first.start, end, looseness: end - first.start });
    next[parts.indexOf(first)]++;
  }
  return found;
}

/** Those that no unwanted span comes within `before` and `after` positions of. */
export function apartFrom(wanted: Spans, unwanted: Spans, before: number, after: number): Spans {
  const skip = skipper(unwanted);
  return wanted.filter(
    ({ start, end }) => end + after <= (skip((other) => other.end <= start - before)?.start ?? Infinity),
  );
}

export function containing(big: Spans, little: Spans): Spans {
  const skip = skipper(little);
  return big.filter(({ start, end }) => (skip((other) => other.start < start)?.end ?? Infinity) <= end);
}

export function within(big: Spans, little: Spans): Spans {
  const skip = skipper(big);
  return little.filter(({ start, end }) => (skip((other) => other.end < end)?.start ?? Infinity) <= start);
}

/** Reads a list forwards only. Each call passes spans for as long as it is told to, and returns the one that it stops at. */
function skipper(list: Spans): (isPassed: (span: Span) => boolean) => Span | undefined {
  let next = 0;
  return (isPassed) => {
    while (next < list.length && isPassed(list[next])) next++;
    return list.at(next);
  };
}
