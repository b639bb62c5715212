import Table from 'cli-table3';

/** Progress goes to stderr, so that stdout holds the results alone. */
export function progress(message: string): void {
  console.error(`[${process.uptime().toFixed(0).padStart(3)} s] ${message}`);
}

export function printTable(title: string, head: string[], rows: string[][]): void {
  const table = new Table({
    head,
    colAligns: head.map((_, column) => (column === 0 ? 'left' : 'right')),
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows);
  console.log(`\n${title}\n${table.toString()}`);
}

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** The headings over `summaryCells`. */
export function summaryHead(contenders: readonly { name: string }[]): string[] {
  const names = contenders.map(({ name }) => name);
  return names.length > 1 ? [...names, 'ratio'] : names;
}

/** Formats what `summarize` returns. */
export function summaryCells(summary: readonly number[], decimals = 0): string[] {
  const values = summary.slice(0, 2).map((value) => formatNumber(value, decimals));
  return summary.length > 2 ? [...values, `${summary[2].toFixed(2)}x`] : values;
}
