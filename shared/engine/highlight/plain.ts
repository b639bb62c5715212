// Cuts a value into fragments of about one size, wherever its matches are, and prefers those with most distinct words.
import type { HighlightOptions } from './highlight-spec.js';
import type { Highlighter, Match, MatchedText } from './highlighter.js';
import { markUp, type Span } from './markup.js';

interface Fragment extends Span {
  readonly text: string;
  readonly matches: readonly Match[];
  readonly score: number;
}

export const plain: Highlighter = {
  fragments(values, options) {
    const count = options.fragmentCount || values.length;
    const fragments = values.flatMap((value) => fragmentsOf(value, options).sort(byScore).slice(0, count));
    if (options.bestFirst) fragments.sort(byScore);
    return fragments.slice(0, count).map((fragment) => markUp(fragment.text, fragment, fragment.matches, options));
  },

  excerptEnd({ text, tokens }, { noMatchSize }) {
    if (tokens.every(({ endOffset }) => endOffset < noMatchSize)) return text.length;
    return tokens.findLast(({ endOffset }) => endOffset <= noMatchSize)?.endOffset ?? 0;
  },
};

function byScore(a: Fragment, b: Fragment): number {
  return b.score - a.score;
}

function fragmentsOf(value: MatchedText, options: HighlightOptions): Fragment[] {
  const { text, matches: all } = value;
  const fragments: Fragment[] = [];
  let [start, taken] = [0, 0];
  for (const end of [...(options.fragmentCount === 0 ? [] : cuts(value, options)), text.length]) {
    const matches: Match[] = [];
    while (taken < all.length && all[taken].start < end) matches.push(all[taken++]);
    const boosts = new Map(matches.map(({ key, boost }) => [key, boost]));
    const score = [...boosts.values()].reduce((sum, boost) => sum + boost, 0);
    if (matches.length > 0) fragments.push({ text, start, end, matches, score });
    start = end;
  }
  return fragments;
}

/** A cut comes before the token that passes a multiple of the size. `span` splits no phrase, and leaves no stub. */
function cuts({ text, tokens, matches }: MatchedText, { fragmentSize, fragmenter }: HighlightOptions): number[] {
  const withinPhrase = new Set(matches.filter((match) => match.continuesPhrase).map(({ start }) => start));
  const offsets: number[] = [];
  let reached = tokens.at(0)?.endOffset ?? 0;
  for (const { startOffset, endOffset } of tokens) {
    const isDue = startOffset >= reached && endOffset >= fragmentSize * (offsets.length + 1);
    const isAwkward = withinPhrase.has(startOffset) || text.length - endOffset < fragmentSize >>> 1;
    if (isDue && !(isAwkward && fragmenter === 'span')) offsets.push(reached);
    reached = Math.max(reached, endOffset);
  }
  return offsets;
}
