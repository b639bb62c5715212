import { nearWalk } from '../automaton/near-word.js';
import type { Vocabulary } from './vocabulary.js';

/** The terms within some edits of a word, with their document frequencies. */
export function termsNear(
  { dictionaries, shard }: Vocabulary,
  word: string,
  editsMax: number,
  prefixLength: number,
): Map<string, number> {
  const checkpoint = (): void => shard.checkpoint();
  const walk = nearWalk(word, { editsMax, prefixLength, transpositions: true }, checkpoint);
  const near = new Map<string, number>();
  for (const terms of dictionaries) {
    checkpoint();
    const cursor = terms.cursor();
    walk(cursor, () => {
      const term = cursor.term().toString();
      near.set(term, (near.get(term) ?? 0) + cursor.docFrequency);
    });
  }
  return near;
}
