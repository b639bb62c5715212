/** A binary heap. Its top is an item that no other `precedes`. */
export class Heap<Item> {
  /** In no useful order, but for the first. */
  readonly items: Item[] = [];

  constructor(private readonly precedes: (a: Item, b: Item) => boolean) {}

  get size(): number {
    return this.items.length;
  }

  get top(): Item {
    return this.items[0];
  }

  push(item: Item): void {
    const { items } = this;
    let at = items.length;
    for (; at > 0 && this.precedes(item, items[(at - 1) >>> 1]); at = (at - 1) >>> 1) items[at] = items[(at - 1) >>> 1];
    items[at] = item;
  }

  pop(): Item {
    const { top } = this;
    const last = this.items.pop() as Item;
    if (this.size > 0) this.replaceTop(last);
    return top;
  }

  /** Cheaper than `pop` and `push`. `item` may be the top itself, changed. */
  replaceTop(item: Item): void {
    const { items } = this;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.precedes(items[child + 1], items[child])) child++;
      if (!this.precedes(items[child], item)) break;
      items[at] = items[child];
    }
    items[at] = item;
  }
}
