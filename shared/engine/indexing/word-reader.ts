// Most of what is indexed is short ASCII words under the standard analyzer, and a kernel cuts, lower-cases and numbers those.
// It remembers a word only until another takes its slot, and then numbers it anew. A segment's build joins such twins.
import { propertiesOf } from '../analysis/tokenizers/word-break.js';
import type { IntList } from '../encoding/lists.js';
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';
import type { TermHash } from './term-hash.js';

/** A longer text is read a stretch at a time. */
const STRETCH_LENGTH = 16_384;
const STRETCH_WORDS_MAX = STRETCH_LENGTH / 2 + 1;
/** A shorter one is faster to copy in a loop than through a native call. */
const LOOPED_LENGTH_MAX = 64;
const WORD_BYTES = 16;
const SLOT_BYTES = 24;
const SLOT_BITS_MIN = 4;
const SLOT_BITS_MAX = 14;
const TEXT_BYTES_PER_SLOT = 32;
const NOT_ASCII = 0x80;
/** Letters, digits, connectors, and what joins them. */
const KERNEL_PROPERTIES = 0x1f;

let asciiProperties: Uint8Array | undefined;

/** Serves all the fields of one batch. It lives in the workspace, so only as long as its scope. */
export class WordReader {
  private readonly properties: Pointer;
  private readonly slotBits: number;
  private readonly cache: Pointer;
  private readonly stretch: Pointer;
  private readonly numbers: Pointer;
  private readonly newWords: Pointer;

  // `stretch` holds `text` from one offset to the other.
  private text = '';
  private from = 0;
  private to = 0;

  constructor(
    private readonly workspace: Workspace,
    batchBytes: number,
  ) {
    const wantedBits = Math.ceil(Math.log2(batchBytes / TEXT_BYTES_PER_SLOT));
    this.slotBits = Math.min(SLOT_BITS_MAX, Math.max(SLOT_BITS_MIN, wantedBits));
    this.cache = workspace.allocate(SLOT_BYTES << this.slotBits);
    workspace.kernels.clear(this.cache, SLOT_BYTES << this.slotBits);
    asciiProperties ??= Uint8Array.from({ length: NOT_ASCII + 1 }, (_, code) => propertiesOf(code) & KERNEL_PROPERTIES);
    this.properties = workspace.allocate(asciiProperties.length);
    workspace.u8.set(asciiProperties, this.properties);
    this.stretch = workspace.allocate(2 * STRETCH_LENGTH);
    this.numbers = workspace.allocate(4 * STRETCH_WORDS_MAX);
    this.newWords = workspace.allocate(WORD_BYTES * STRETCH_WORDS_MAX);
  }

  /** Adds the words from `start` on to `tokens`, and returns where it gave up. `field` tells `terms` from all others. */
  read(text: string, start: number, field: number, terms: TermHash, tokens: IntList): number {
    if (start < this.from || start >= this.to || text !== this.text) this.load(text, start);
    const { kernels, u8, u32 } = this.workspace;
    const { properties, cache, slotBits, numbers } = this;
    const origin = this.stretch - this.from;
    let next = terms.size;
    let word = this.newWords;
    const stop = kernels.readWords(origin + start, properties, cache, slotBits, field, next, numbers, word);

    for (let at = numbers >>> 2, term; (term = u32[at] | 0) >= 0; at++) {
      tokens.push(term);
      if (term !== next) continue;
      terms.append(u8, word, word + u8[word + WORD_BYTES - 1]);
      word += WORD_BYTES;
      next++;
    }
    return (stop >>> 0) - origin;
  }

  /** The kernel knows no end, and stops only where ASCII does. Where the text itself ends, so does its last word. */
  private load(text: string, start: number): void {
    const { kernels, u8 } = this.workspace;
    const length = Math.min(STRETCH_LENGTH, text.length - start);
    if (length <= LOOPED_LENGTH_MAX) {
      for (let i = 0, { stretch } = this; i < length; i++)
        u8[stretch + i] = Math.min(text.charCodeAt(start + i), NOT_ASCII);
    } else {
      u8.write(length === text.length ? text : text.slice(start, start + length), this.stretch, 'utf16le');
      kernels.narrowText(this.stretch, length);
    }
    this.text = text;
    this.from = start;
    this.to = start + length;
    u8[this.stretch + length] = this.to === text.length ? 0 : NOT_ASCII;
    u8[this.stretch + length + 1] = NOT_ASCII;
  }
}
