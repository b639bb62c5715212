import { type Child, element } from '../page/dom.js';

/** Stands on both sides of a match. It is drawn by chance, so no document holds it. */
const MARKER = `~${crypto.getRandomValues(new Uint32Array(2)).join('')}~`;

export const HIGHLIGHT = {
  fields: { '*': {} },
  pre_tags: [MARKER],
  post_tags: [MARKER],
  fragment_size: 160,
  number_of_fragments: 2,
  // A text too long for the index's limit is cut, and does not fail the search.
  max_analyzed_offset: -1,
};

export function marked(fragments: readonly string[]): Child[] {
  const pieces = fragments.join(' … ').split(MARKER);
  return pieces.map((piece, place) => (place % 2 === 1 ? element('mark', {}, piece) : piece));
}
