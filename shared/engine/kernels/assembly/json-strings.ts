// Unescapes a JSON string. See ../../mapping/document/json-cursor.ts.

const QUOTE: u32 = 0x22;
const BACKSLASH: u32 = 0x5c;

/** Zero if it stands for no ASCII character, or for one that only a library should judge. */
function unescaped(letter: u32): u32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == 0x2f) return letter;
  if (letter == 0x6e) return 0x0a;
  if (letter == 0x74) return 0x09;
  return letter == 0x72 ? 0x0d : 0;
}

export function readAsciiString(at: usize, out: usize, length: usize): usize {
  const start = out;
  while (true) {
    const bytes = v128.load(at);
    v128.store(out, bytes);
    // As signed bytes, those that are not ASCII are below a space too.
    const unusual = i8x16.lt_s(bytes, i8x16.splat(0x20));
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)), i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)));
    const stops = i8x16.bitmask(v128.or(unusual, marks));
    const plain = ctz(stops | 0x10000);
    at += plain;
    out += plain;
    if (stops == 0) continue;

    const stop = <u32>load<u8>(at);
    if (stop == QUOTE) break;
    const character = stop == BACKSLASH ? unescaped(load<u8>(at, 1)) : 0;
    if (character == 0) return 0;
    store<u8>(out++, character);
    at += 2;
  }
  store<u32>(length, out - start);
  return at + 1;
}
