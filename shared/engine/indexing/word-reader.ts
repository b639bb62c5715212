// Most of what is indexed is short ASCII words under the standard analyzer, and a kernel cuts, lower-cases and numbers those.
// It remembers a word only until another takes its slot, and then numbers it anew. A segment's build joins such twins.
import { propertiesOf } from '../analysis/tokenizers/word-break.js';
import type { IntList } from '../encoding/lists.js';
import type { Pointer } from '../kernels/kernels.js';
import * as layout from '../kernels/word-layout.js';
import type { Workspace } from '../kernels/workspace.js';
import type { TermHash } from './term-hash.js';

/** A shorter text is faster to copy in a loop than through a native call. */
const LOOPED_LENGTH_MAX = 64;
const SLOT_BITS_MIN = 4;
const SLOT_BITS_MAX = 14;
const TEXT_BYTES_PER_SLOT = 32;
const NOT_ASCII = 0x80;
/** Letters, digits, connectors, and what joins them. */
const KERNEL_PROPERTIES = 0x1f;

let asciiProperties: Uint8Array | undefined;

/** Serves all the fields of one batch. It lives in the workspace, so only as long as its scope. */
export class WordReader {
  private readonly state: Pointer;
  private readonly stretch: Pointer;

  // From one offset to the other, `text` lies in the workspace, a byte for each unit. Offset 0 would be at `origin`.
  private text = '';
  private from = 0;
  private to = 0;
  private origin: Pointer = 0;
  private isAdopted = false;

  constructor(
    private readonly workspace: Workspace,
    batchBytes: number,
  ) {
    const wantedBits = Math.ceil(Math.log2(batchBytes / TEXT_BYTES_PER_SLOT));
    const slotBits = Math.min(SLOT_BITS_MAX, Math.max(SLOT_BITS_MIN, wantedBits));
    this.state = workspace.allocate(layout.CACHE + (layout.SLOT_BYTES << slotBits));
    workspace.kernels.clear(this.state + layout.CACHE, layout.SLOT_BYTES << slotBits);
    workspace.u32[(this.state + layout.SLOT_BITS) >>> 2] = slotBits;
    asciiProperties ??= Uint8Array.from({ length: NOT_ASCII + 1 }, (_, code) => propertiesOf(code) & KERNEL_PROPERTIES);
    workspace.u8.set(asciiProperties, this.state + layout.PROPERTIES);
    this.stretch = workspace.allocate(2 * layout.STRETCH_LENGTH);
  }

  /** Spares copying `text`, which is ASCII and lies at `place` already. Lasts until the next text, or `forget`. */
  adopt(text: string, place: Pointer): void {
    this.text = text;
    this.from = 0;
    this.to = text.length <= layout.STRETCH_LENGTH ? text.length : 0;
    this.origin = place;
    this.isAdopted = true;
  }

  /** Where in `bytes` a text lies whole, or -1. */
  placeOf(text: string): Pointer {
    return this.isAdopted && text.length === this.to && text === this.text ? this.origin : -1;
  }

  get bytes(): Uint8Array {
    return this.workspace.u8;
  }

  forget(): void {
    this.to = 0;
    this.isAdopted = false;
  }

  /** Adds the words from `start` on to `tokens`, and returns where it gave up. `field` tells `terms` from all others. */
  read(text: string, start: number, field: number, terms: TermHash, tokens: IntList): number {
    if (start < this.from || start >= this.to || text !== this.text) this.load(text, start);
    const { kernels, u8, u32 } = this.workspace;
    const { state, origin } = this;
    // A stretch that is cut short is followed by a byte that is not ASCII, so that its last word stays undecided.
    const end = origin + (this.to === text.length ? this.to : this.to + 1);
    const stop = kernels.readWords(state, origin + start, end, field, terms.size) >>> 0;

    tokens.pushRange(u32, (state + layout.NUMBERS) >>> 2, u32[(state + layout.WORD_COUNT) >>> 2]);
    const newCount = u32[(state + layout.NEW_COUNT) >>> 2];
    if (newCount > 0) terms.appendAll(u8, state + layout.NEW_BYTES, u32, (state + layout.NEW_ENDS) >>> 2, newCount);
    return stop - origin;
  }

  private load(text: string, start: number): void {
    const { kernels, u8 } = this.workspace;
    const length = Math.min(layout.STRETCH_LENGTH, text.length - start);
    if (length <= LOOPED_LENGTH_MAX) {
      for (let i = 0, { stretch } = this; i < length; i++)
        u8[stretch + i] = Math.min(text.charCodeAt(start + i), NOT_ASCII);
    } else {
      u8.write(length === text.length ? text : text.slice(start, start + length), this.stretch, 'utf16le');
      kernels.narrowText(this.stretch, length);
    }
    u8[this.stretch + length] = NOT_ASCII;
    this.text = text;
    this.from = start;
    this.to = start + length;
    this.origin = this.stretch - start;
    this.isAdopted = false;
  }
}
