/** Values by sequences of keys, such as characters or words. */
export class Trie<Key, Value> {
  value?: Value;
  private children?: Map<Key, Trie<Key, Value>>;

  /** Makes it if it is not there. */
  nodeAt(keys: readonly Key[]): Trie<Key, Value> {
    return keys.reduce<Trie<Key, Value>>((node, key) => node.childFor(key), this);
  }

  longestMatch(keyAt: (at: number) => Key, start: number, limit: number): { value: Value; end: number } | undefined {
    let match;
    let node = this.children?.get(keyAt(start));
    for (let end = start + 1; node !== undefined; end++) {
      if (node.value !== undefined) match = { value: node.value, end };
      node = end < limit ? node.children?.get(keyAt(end)) : undefined;
    }
    return match;
  }

  private childFor(key: Key): Trie<Key, Value> {
    const child = this.children?.get(key) ?? new Trie<Key, Value>();
    (this.children ??= new Map()).set(key, child);
    return child;
  }
}
