import { compareBytes } from '../../encoding/byte-reader.js';
import type { Bits } from '../../kernels/kernels.js';
import { END } from '../../kernels/window.js';
import type { Column, ValueRun } from '../../segment/columns/column.js';
import { termOfValue } from '../../segment/columns/value-terms.js';
import type { TermEntry } from '../../segment/postings/postings-cursor.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import { ColumnFilter, type ValueTest } from './column-filter.js';
import { Conjunction } from './conjunction.js';
import { ConstantMatcher } from './constant.js';
import { Disjunction } from './disjunction.js';
import { TermFilter } from './filters.js';
import type { Filter } from './matcher.js';

/** With more values than this in a run, to decode a window is faster than to join their postings. */
const TERMS_MAX = 32;

/** Both ends included. */
export type Span = readonly [min: number, max: number];

interface Part {
  readonly from: number;
  readonly to: number;
  readonly filter: Filter;
}

/**
 * The documents with a value in one of `spans`, which ascend. `test` has the last word, and is needed if there are several.
 * Few values are looked up in the column's index, and many are found by decoding it.
 */
export function numberFilter(column: Column, spans: readonly Span[], test?: ValueTest): Filter | undefined {
  const [min, max] = [spans[0][0], spans[spans.length - 1][1]];
  if (column.min > max || column.max < min) return undefined;
  if (column.valueRuns.length === 0 || spans.length > TERMS_MAX) return new ColumnFilter(column, min, max, test);

  const filterOf = (run: ValueRun): Filter | undefined => {
    const decoding = (): Filter => new ColumnFilter(column, min, max, test, run);
    const terms = run.terms?.();
    const entries = terms && termsIn(terms, spans);
    if (terms === undefined || entries === undefined) return decoding();
    if (entries.length === 0) return undefined;
    const found = anyOf(terms, entries);
    return test === undefined
      ? found
      : new Conjunction(column.file.workspace, column.docCount, [], [found, decoding()]);
  };
  const parts = column.valueRuns.flatMap((run): Part[] => {
    const filter = filterOf(run);
    return filter === undefined ? [] : [{ from: run.from, to: run.to, filter }];
  });
  return parts.length === 0 ? undefined : new Concatenation(parts);
}

/** Undefined if there are too many. */
function termsIn(terms: FieldTerms, spans: readonly Span[]): TermEntry[] | undefined {
  const cursor = terms.cursor();
  const entries: TermEntry[] = [];
  for (const [min, max] of spans) {
    const last = termOfValue(max);
    cursor.seek(termOfValue(min));
    for (; !cursor.isDone && compareBytes(cursor.bytes, 0, cursor.length, last, 0, last.length) <= 0; cursor.next()) {
      if (entries.push({ docFrequency: cursor.docFrequency, pointer: cursor.pointer }) > TERMS_MAX) return undefined;
    }
  }
  return entries;
}

function anyOf(terms: FieldTerms, entries: readonly TermEntry[]): Filter {
  const { workspace } = terms.file;
  const filters = entries.map((entry) => new TermFilter(terms, entry));
  if (filters.length === 1) return filters[0];
  return new Disjunction(
    workspace,
    filters.map((filter) => new ConstantMatcher(workspace.kernels, filter, 0)),
  );
}

/** Each part answers for its own windows. */
class Concatenation implements Filter {
  readonly cost: number = 0;
  readonly countMin: number = 0;
  readonly countMax: number = 0;

  constructor(private readonly parts: readonly Part[]) {
    for (const { filter } of parts) {
      this.cost += filter.cost;
      this.countMin += filter.countMin;
      this.countMax += filter.countMax;
    }
  }

  nextWindow(window: number): number {
    for (const { from, to, filter } of this.parts) {
      const next = window < to ? filter.nextWindow(Math.max(window, from)) : END;
      if (next !== END) return next;
    }
    return END;
  }

  narrow(window: number, hits: Bits): boolean {
    for (const { from, to, filter } of this.parts)
      if (window < to) return window >= from && filter.narrow(window, hits);
    return false;
  }
}
