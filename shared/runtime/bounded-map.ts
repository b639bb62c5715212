/** As `Promise.all(items.map(work))`, with at most `concurrencyMax` under way at a time. */
export async function boundedMap<Item, Result>(
  items: readonly Item[],
  concurrencyMax: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  if (items.length === 1) return [await work(items[0])];
  const results = new Array<Result>(items.length);
  let next = 0;
  async function takeTurns(): Promise<void> {
    for (let slot = next++; slot < items.length; slot = next++) results[slot] = await work(items[slot]);
  }
  await Promise.all(Array.from({ length: Math.min(concurrencyMax, items.length) }, takeTurns));
  return results;
}
