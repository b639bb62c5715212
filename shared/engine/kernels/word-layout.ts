// The state that `readWords` works in, as byte offsets. Both the kernel and its caller are compiled with this file.

/** A longer text is read a stretch at a time. */
export const STRETCH_LENGTH = 16384;
const WORDS_MAX = STRETCH_LENGTH / 2 + 4;

// Given: a u32, and for each byte up to 0x80, its word-break properties.
export const SLOT_BITS = 0;
export const PROPERTIES = 16;

// What a call leaves: the number of each word, and the words that got new numbers, end to end. All but the bytes are u32.
export const WORD_COUNT = 4;
export const NEW_COUNT = 8;
export const NUMBERS = PROPERTIES + 240;
export const NEW_ENDS = NUMBERS + 4 * WORDS_MAX;
export const NEW_BYTES = NEW_ENDS + 4 * WORDS_MAX;

export const CACHE = NEW_BYTES + STRETCH_LENGTH + 32;
export const SLOT_BYTES = 24;
