import type { AggregationMemory } from '../memory.js';
import { type Identify, idsAsValues, type TermKeys } from './keys.js';

const ENTRY_BYTES = 200;

/** Terms that no dictionary has, such as a script's. Their reader gives the ids themselves. */
export class TextKeys implements TermKeys {
  private readonly ids = new Map<string, number>();
  private readonly terms: Buffer[] = [];

  constructor(private readonly memory: AggregationMemory) {}

  get limit(): number {
    return this.terms.length;
  }

  idOf(text: string): number {
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    this.memory.reserve(ENTRY_BYTES + 3 * text.length);
    this.ids.set(text, this.terms.length);
    return this.terms.push(Buffer.from(text)) - 1;
  }

  forLeaf(): Identify {
    return idsAsValues;
  }

  termOf(id: number): Buffer {
    return this.terms[id];
  }

  compare(id: number, otherId: number): number {
    return this.terms[id].compare(this.terms[otherId]);
  }
}
