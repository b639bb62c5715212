import type { Tokenizer } from '../analyzer.js';
import { WordScanner } from './word-scanner.js';

const LABEL = String.raw`[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?`;
const PORT = String.raw`(?::\d{1,5})?`;
const PATH = String.raw`(?:[/?#][\w\-.~%!$&'()*+,;=:@/?#]*)?`;
/** Without a scheme, only the ending tells a host from a file's name. */
const COMMON_DOMAINS = 'com|org|net|edu|gov|mil|int|info|biz|name|app|dev|xyz|online|site|shop|blog|cloud|[a-z]{2}';

const ADDRESSES = [
  ['<EMAIL>', String.raw`[\w!#$%&'*+/=?^{|}~-][\w!#$%&'*+/=?^{|}~.-]{0,63}@(?:${LABEL}\.){1,20}[a-z]{2,24}`],
  ['<URL>', String.raw`(?:https?|ftp)://(?:[\w.%:-]{1,64}@)?${LABEL}(?:\.${LABEL}){0,20}${PORT}${PATH}`],
  ['<URL>', String.raw`file://${PATH}`],
  ['<URL>', String.raw`(?:${LABEL}\.){1,20}(?:${COMMON_DOMAINS})(?![\w-])${PORT}${PATH}`],
  ['<URL>', String.raw`\d{1,3}(?:\.\d{1,3}){3}(?![\w-])${PORT}${PATH}`],
] as const;

/** The standard tokenizer, but for addresses, which stay whole. */
export function urlEmailTokenizer(lengthMax: number): Tokenizer {
  const scanner = new WordScanner(lengthMax);
  const addresses = ADDRESSES.map(([type, source]) => ({ type, pattern: new RegExp(`^${source}`, 'i') }));
  return function* (text) {
    for (let start = 0, position = 0; start < text.length;) {
      let end = scanner.scan(text, start);
      let type = scanner.type;
      const ahead = text.slice(start, start + lengthMax);
      for (const address of addresses) {
        const addressEnd = start + (address.pattern.exec(ahead)?.[0].length ?? 0);
        if (addressEnd > start && addressEnd >= end) [end, type] = [addressEnd, address.type];
      }
      if (end > start) {
        yield { term: text.slice(start, end), position: position++, startOffset: start, endOffset: end, type };
      }
      start = Math.max(end, start + 1);
    }
  };
}
