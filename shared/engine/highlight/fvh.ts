// Centres each fragment on its matches, marks a phrase as a whole, and gives each clause of the query its own tag.
import { illegalArgument } from '#shared/errors/common.js';
import { Boundaries } from './boundaries.js';
import type { HighlightOptions } from './highlight-spec.js';
import type { Highlighter, MatchedText } from './highlighter.js';
import { type Mark, markUp, type Span } from './markup.js';

const MARGIN_DEFAULT = 6;

interface Phrase extends Mark {
  readonly boost: number;
}

interface Fragment extends Span {
  readonly text: string;
  readonly phrases: readonly Phrase[];
}

export const fvh: Highlighter = {
  fragments(values, options) {
    const fragments = values.flatMap((value) => fragmentsOf(value, options));
    if (options.bestFirst) fragments.sort((a, b) => scoreOf(b) - scoreOf(a));
    const chosen = fragments.slice(0, options.fragmentCount || values.length);
    return chosen.map((fragment) => markUp(fragment.text, fragment, fragment.phrases, options));
  },

  excerptEnd: ({ text }, options) => widener(text, options)({ start: 0, end: options.noMatchSize }).end,
};

function scoreOf({ phrases }: Fragment): number {
  return phrases.reduce((sum, { boost }) => sum + boost, 0);
}

function fragmentsOf(value: MatchedText, options: HighlightOptions): Fragment[] {
  const { text } = value;
  const phrases = phrasesOf(value).slice(0, options.phraseLimit);
  if (phrases.length === 0) return [];
  if (options.fragmentCount === 0) return [{ text, start: 0, end: text.length, phrases }];
  const widen = widener(text, options);
  return gather(phrases, options).map((group) => ({ ...group, ...widen(group), text }));
}

function phrasesOf({ matches }: MatchedText): Phrase[] {
  const phrases: Phrase[] = [];
  matches.forEach(({ start, end, boost, clause, position, continuesPhrase }, i) => {
    const last = phrases.at(-1);
    const isAdjacent = continuesPhrase && position === matches.at(i - 1)!.position + 1;
    if (last === undefined || !(isAdjacent || start < last.end)) phrases.push({ start, end, boost, tag: clause });
    else phrases[phrases.length - 1] = { ...last, end: Math.max(last.end, end) };
  });
  return phrases;
}

/** Groups the phrases that fit in one fragment. No two fragments overlap. */
function gather(phrases: readonly Phrase[], options: HighlightOptions): Omit<Fragment, 'text'>[] {
  const { fragmentSize: size, fragmentOffset: margin = MARGIN_DEFAULT } = options;
  const sizeMin = Math.max(1, 3 * margin);
  if (size < sizeMin) throw illegalArgument(`fragCharSize(${size}) is too small. It must be ${sizeMin} or higher.`);
  const groups: Omit<Fragment, 'text'>[] = [];
  let free = 0;
  for (let i = 0; i < phrases.length;) {
    const first = phrases[i++];
    if (first.start < free) continue;
    const reach = Math.max(first.start - margin, free) + size;
    const group = [first];
    while (i < phrases.length && phrases[i].end <= reach) group.push(phrases[i++]);
    const length = group[group.length - 1].end - first.start;
    const start = Math.max(free, first.start - (Math.max(0, size - length) >>> 1));
    free = start + Math.max(length, size);
    groups.push({ start, end: free, phrases: group });
  }
  return groups;
}

/** Moves both ends of a span out to boundaries. */
function widener(text: string, { scanner, boundaryChars, boundaryScanMax }: HighlightOptions): (span: Span) => Span {
  if (scanner === 'sentence' || scanner === 'word') {
    const boundaries = new Boundaries(text, scanner);
    return ({ start, end }) => ({ start: boundaries.before(start), end: boundaries.after(end) });
  }
  const scan = (from: number, step: 1 | -1): number => {
    for (let at = from; Math.abs(at - from) < boundaryScanMax; at += step) {
      const next = step > 0 ? at : at - 1;
      if (next < 0 || next >= text.length || boundaryChars.includes(text[next])) return at;
    }
    return from;
  };
  return ({ start, end }) => ({ start: scan(start, -1), end: scan(Math.min(end, text.length), 1) });
}
