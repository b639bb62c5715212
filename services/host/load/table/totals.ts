import { type DecimalMark, readNumber } from './cells.js';
import type { Column } from './columns.js';
import { isFilled } from './records.js';

const LABEL = /^(?:(?:grand )?totals?|totale|totaal|sum|summe|gesamt)\s*:?$/i;
/** The rows may show fewer digits than were added up. */
const TOLERANCE = 0.001;

export function hasTotalsLabel(cells: readonly string[]): boolean {
  return LABEL.test(cells.find(isFilled) ?? '');
}

/** Tells a row of totals from one that is only called so: it has the sum of a column. */
export class Totals {
  private readonly sums: { readonly position: number; sum: number }[];

  constructor(
    columns: readonly Column[],
    private readonly mark: DecimalMark,
  ) {
    const numeric = columns.filter(({ type }) => type === 'integer' || type === 'decimal');
    this.sums = numeric.map(({ position }) => ({ position, sum: 0 }));
  }

  add(cells: readonly string[]): void {
    for (const column of this.sums) column.sum += this.numberIn(cells[column.position]);
  }

  areIn(cells: readonly string[]): boolean {
    if (!hasTotalsLabel(cells)) return false;
    return this.sums.some(
      ({ position, sum }) => Math.abs(this.numberIn(cells[position]) - sum) < Math.abs(sum) * TOLERANCE,
    );
  }

  private numberIn(cell = ''): number {
    return Number(readNumber(cell, this.mark) ?? 0);
  }
}
