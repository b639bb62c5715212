// The Word_Break property of UAX #29, and the scripts that the standard tokenizer tells apart. JavaScript does not
// expose the property, so each code point's is derived, when first met, from those that the annex defines it by.

export const LETTER = 1 << 0;
export const DIGIT = 1 << 1;
/** ExtendNumLet, such as `_`. */
export const CONNECTOR = 1 << 2;
/** Stays within a word between two letters. */
export const JOINS_LETTERS = 1 << 3;
/** Stays within a word between two digits. */
export const JOINS_DIGITS = 1 << 4;
export const KATAKANA = 1 << 5;
export const HEBREW = 1 << 6;
export const HANGUL = 1 << 7;
export const HAN = 1 << 8;
export const HIRAGANA = 1 << 9;
/** Thai and its neighbours, which put no spaces between words. */
export const SOUTHEAST_ASIAN = 1 << 10;
/** Extend, Format and ZWJ, which count as part of the character before them. */
export const EXTENDS = 1 << 11;
export const PICTOGRAPH = 1 << 12;
export const SKIN_TONE = 1 << 13;
export const REGIONAL_INDICATOR = 1 << 14;
export const KEYCAP_BASE = 1 << 15;
const KNOWN = 1 << 16;

/** Symbols that Lucene's Unicode 12 counts as Extended_Pictographic, and later versions do not. */
const FORMER_PICTOGRAPHS =
  /[\u2388\u2605\u2607-\u2612\u2614-\u2685\u2690-\u2705\u2708-\u2712\u2765-\u2767\u{1f000}-\u{1f0ff}\u{1f300}-\u{1f3fa}\u{1f400}-\u{1f53d}\u{1f546}-\u{1f64f}\u{1f680}-\u{1f6ff}\u{1fa00}-\u{1fa6f}]/u;

const SOUTHEAST_ASIAN_SCRIPTS =
  /[\p{sc=Thai}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Khmer}\p{sc=Tai_Le}\p{sc=New_Tai_Lue}\p{sc=Tai_Tham}\p{sc=Tai_Viet}\p{sc=Ahom}]/u;
const SOUTHEAST_ASIAN_WORD_PARTS =
  /[\p{L}\p{M}\u109e\u109f\u19da\u19de\u19df\u1aa0-\u1aad\uaa77-\uaa79\uaade\uaadf\u{1173a}\u{1173b}\u{1173f}]/u;
const ALPHABETIC =
  /[\p{Alphabetic}\u02c2-\u02c5\u02d2-\u02d7\u02de\u02df\u02ed\u02ef-\u02ff\u055b\u055c\u055e\u05f3\ua720\ua721\ua789\ua78a\uab5b]/u;

const DEFINITIONS: readonly (readonly [number, RegExp])[] = [
  [DIGIT, /[\p{Nd}\u066b]/u],
  [CONNECTOR, /[\p{Pc}\u202f]/u],
  [JOINS_LETTERS, /[:\u00b7\u0387\u05f4\u2027\ufe13\ufe55\uff1a]/u],
  [JOINS_DIGITS, /[,;\u037e\u0589\u060c\u060d\u066c\u07f8\u2044\ufe10\ufe14\ufe50\ufe54\uff0c\uff1b]/u],
  [JOINS_LETTERS | JOINS_DIGITS, /['.\u2018\u2019\u2024\ufe52\uff07\uff0e]/u],
  [KATAKANA, /[\p{sc=Katakana}\u3031-\u3035\u309b\u309c\u30a0\u30fc\uff70]/u],
  [HEBREW, /(?=\p{Lo})\p{sc=Hebrew}/u],
  [HANGUL, /(?=\p{L})\p{sc=Hangul}/u],
  [HAN, /\p{sc=Han}/u],
  [HIRAGANA, /\p{sc=Hiragana}/u],
  [EXTENDS, /(?!\u200b)[\p{Grapheme_Extend}\p{Mc}\p{Cf}\p{Emoji_Modifier}]/u],
  [PICTOGRAPH, /\p{Extended_Pictographic}/u],
  [PICTOGRAPH, FORMER_PICTOGRAPHS],
  [SKIN_TONE, /\p{Emoji_Modifier}/u],
  [REGIONAL_INDICATOR, /\p{Regional_Indicator}/u],
  [KEYCAP_BASE, /[\d#*]/u],
];

/** Only the pages that are touched take memory. */
const propertiesByCodePoint = new Int32Array(0x110000);

/** A set of the flags above. */
export function propertiesOf(codePoint: number): number {
  return (propertiesByCodePoint[codePoint] ||= derive(String.fromCodePoint(codePoint)));
}

function derive(character: string): number {
  let properties = KNOWN;
  for (const [flags, pattern] of DEFINITIONS) {
    if (pattern.test(character)) properties |= flags;
  }
  if (SOUTHEAST_ASIAN_SCRIPTS.test(character) && SOUTHEAST_ASIAN_WORD_PARTS.test(character)) {
    return properties | SOUTHEAST_ASIAN;
  }
  const hasOwnRules = (properties & (KATAKANA | HIRAGANA | EXTENDS)) !== 0 || /\p{Ideographic}/u.test(character);
  return !hasOwnRules && ALPHABETIC.test(character) ? properties | LETTER : properties;
}
