import { element } from './dom.js';
import { formatCount } from './format.js';

/** Beyond these a browser grows slow. */
const COLOURED_LENGTH_MAX = 100_000;
const SHOWN_LENGTH_MAX = 2_000_000;
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|-?\d[\d.eE+-]*|true|false|null/g;

export function plainText(text: string): HTMLElement {
  const hidden = text.length - SHOWN_LENGTH_MAX;
  const rest = hidden > 0 ? `\n… and ${formatCount(hidden)} more characters` : undefined;
  return element('pre', {}, text.slice(0, SHOWN_LENGTH_MAX), rest);
}

export function jsonText(json: string): HTMLElement {
  if (json.length > COLOURED_LENGTH_MAX) return plainText(json);
  const block = element('pre');
  let shown = 0;
  for (const match of json.matchAll(TOKEN)) {
    const [token, string, colon] = match;
    const kind = colon ? 'key' : string ? 'string' : 'literal';
    block.append(json.slice(shown, match.index), element('span', { class: `json-${kind}` }, token));
    shown = match.index + token.length;
  }
  block.append(json.slice(shown));
  return block;
}
