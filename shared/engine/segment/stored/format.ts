/**
 * Records are compressed together in small blocks, since a hit costs the decompression of half a block on average.
 * So small a block repeats little of itself, so a group of them shares a dictionary: the group's first records, as they are.
 *
 *   block = a varint length for each record | LZ4 block of the records
 *   table = block offsets: f64[] | their first documents: u32[], both with one more for the end
 *   group = first block: f64 | dictionary's offset: f64 | its length: f64
 *
 * A dictionary is read where it lies, so it never crosses the end of a page. It goes among its group's blocks, where a
 * page ends anyway, and counts with its padding as a block of no documents.
 */
import { PAGE_BYTES } from '../file/pages.js';

export const BLOCK_BYTES = 4096;
export const DICTIONARY_BYTES = PAGE_BYTES;
export const GROUP_BLOCKS = 2048;
/** A block whose records are longer does without the dictionary, and is the library's work, not the kernels'. */
export const SMALL_BLOCK_BYTES_MAX = 65_535;
/** Room for a small block, whether it has shrunk or grown. */
export const BLOCK_ROOM = 2 * PAGE_BYTES;

export const FIRST_BLOCK = 0;
export const DICTIONARY_OFFSET = 1;
export const DICTIONARY_LENGTH = 2;
export const GROUP_SLOTS = 3;
