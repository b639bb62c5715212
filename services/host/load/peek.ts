export interface Peeked<Item> {
  readonly head: readonly Item[];
  /** Every item, those of the head too. */
  readonly all: AsyncIterable<Item>;
}

/** Reads ahead until the items' sizes add up to `wanted`, or there are no more. */
export async function peek<Item>(
  items: AsyncIterable<Item>,
  wanted: number,
  sizeOf: (item: Item) => number,
): Promise<Peeked<Item>> {
  const iterator = items[Symbol.asyncIterator]();
  const head: Item[] = [];
  for (let size = 0; size < wanted;) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    size += sizeOf(next.value);
  }

  async function* all(): AsyncGenerator<Item> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}
