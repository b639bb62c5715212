// The terms within a few edits of a word. An automaton would take longer to build than a kernel takes to read the
// dictionary, so only a word that is too long for the kernel's rows of bits gets one.
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';
import type { TermCursor } from '../segment/terms/term-cursor.js';
import { TERMS_PER_BLOCK } from '../segment/terms/terms-writer.js';
import { intersect } from './intersect.js';
import { type Edits, editsOf, levenshteinAutomaton } from './levenshtein.js';

const CHARACTERS_MAX = 31;
/** The word, its masks, and a state for each byte of a term. */
const WORD_BYTES = 8192;
/** So many keys, however long, fit the workspace. */
const BLOCKS_AT_ONCE = 512;
/** Comes after any byte of UTF-8. */
const HIGHEST_BYTE = Buffer.of(0xff);

/** Calls `take` with the cursor at each near term, in order, until it returns false. */
export type NearWalk = (cursor: TermCursor, take: (edits: number) => boolean | void) => void;

export function nearWalk(word: string, edits: Edits, checkpoint: () => void): NearWalk {
  const characters = [...word];
  if (characters.length > CHARACTERS_MAX) {
    const automaton = levenshteinAutomaton(word, edits);
    return (cursor, take) =>
      intersect(automaton, cursor, checkpoint, (state) => take(editsOf(automaton.stateAt(state))));
  }
  const prefix = Buffer.from(characters.slice(0, edits.prefixLength).join(''));
  return (cursor, take) => {
    // What `take` allocates has to outlast the search's own scope.
    const found = cursor.file.workspace.scoped(() => {
      const search = new NearSearch(cursor, placeWord(cursor.file.workspace, characters, edits), checkpoint);
      return search.among(prefix);
    });
    for (const { rank, distance } of found) {
      cursor.seekRank(rank);
      if (take(distance) === false) return;
    }
  };
}

function placeWord(
  workspace: Workspace,
  characters: string[],
  { editsMax, prefixLength, transpositions }: Edits,
): Pointer {
  const word = workspace.allocate(WORD_BYTES);
  const editable = -1 << Math.min(prefixLength, characters.length);
  const packed = characters.map((character) => Buffer.from(character).reduce((bytes, byte) => (bytes << 8) | byte));
  workspace.u32.set([editsMax, characters.length, editable, transpositions ? editable : 0, ...packed], word >>> 2);
  workspace.kernels.prepareWord(word);
  return word;
}

interface NearTerm {
  readonly rank: number;
  readonly distance: number;
}

/** One word in one dictionary. */
class NearSearch {
  private readonly found: NearTerm[] = [];

  constructor(
    private readonly cursor: TermCursor,
    private readonly word: Pointer,
    private readonly checkpoint: () => void,
  ) {}

  among(prefix: Buffer): NearTerm[] {
    const { index, file } = this.cursor;
    const last = index.blockOf(Buffer.concat([prefix, HIGHEST_BYTE]));
    for (let first = Math.max(0, index.blockOf(prefix)); first < last; first += BLOCKS_AT_ONCE) {
      this.checkpoint();
      file.workspace.scoped(() => this.searchBlocks(first, Math.min(BLOCKS_AT_ONCE, last - first)));
    }
    // No key may follow this one.
    if (last >= 0) this.searchBlock(last);
    return this.found;
  }

  private searchBlocks(first: number, count: number): void {
    const { workspace } = this.cursor.file;
    const { kernels, u32, selection } = workspace;
    const { keys, keyStarts } = this.cursor.index.copyKeys(first, count + 1, workspace);
    const selected = kernels.selectNearBlocks(this.word, keys, keyStarts, count, selection);
    for (let i = 0; i < selected; i++) this.searchBlock(first + u32[(selection >>> 2) + i]);
  }

  private searchBlock(block: number): void {
    const { index, file, termCount } = this.cursor;
    const { kernels, u8, integers } = file.workspace;
    const firstRank = block * TERMS_PER_BLOCK;
    const entries = file.view(index.offsets[block], index.lengths[block]);
    let near = kernels.findNearTerms(this.word, entries, Math.min(TERMS_PER_BLOCK, termCount - firstRank), integers);
    for (; near !== 0; near &= near - 1) {
      const place = 31 - Math.clz32(near & -near);
      this.found.push({ rank: firstRank + place, distance: u8[integers + place] });
    }
  }
}
