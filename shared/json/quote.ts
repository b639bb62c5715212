import { BACKSLASH, QUOTE, SPACE } from '../text/ascii.js';

const ASCII_END = 0x80;
/** For a longer text the library is the faster. */
const SCANNED_LENGTH_MAX = 40;

/** As `JSON.stringify`, without its call into the runtime for the short and plain texts that replies are full of. */
export function quote(text: string): string {
  return isShortAndPlain(text) ? `"${text}"` : JSON.stringify(text);
}

/** What `quote` puts between its quotes. */
export function escape(text: string): string {
  return isShortAndPlain(text) ? text : JSON.stringify(text).slice(1, -1);
}

function isShortAndPlain(text: string): boolean {
  if (text.length > SCANNED_LENGTH_MAX) return false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < SPACE || code === QUOTE || code === BACKSLASH || code >= ASCII_END) return false;
  }
  return true;
}
