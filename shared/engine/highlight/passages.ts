import { once } from '#shared/runtime/once.js';
import { Boundaries } from './boundaries.js';
import type { HighlightOptions } from './highlight-spec.js';
import type { Span } from './markup.js';

/** Gives the passage around the match at an offset. Each offset lies beyond the passage given before. */
export type PassageCutter = (offset: number) => Span;

export function passageCutter(text: string, { fragmentCount, fragmentSize, scanner }: HighlightOptions): PassageCutter {
  if (fragmentCount === 0) return () => ({ start: 0, end: text.length });
  if (scanner !== 'word' && fragmentSize > 0) return sentencesUpTo(fragmentSize, text);
  const boundaries = new Boundaries(text, scanner === 'word' ? 'word' : 'sentence');
  return (offset) => ({ start: boundaries.before(offset + 1), end: boundaries.after(offset) });
}

/** As many whole sentences as fit. One that is too long is cut between words. */
function sentencesUpTo(size: number, text: string): PassageCutter {
  const sentences = new Boundaries(text, 'sentence');
  const words = once(() => new Boundaries(text, 'word'));
  let sentencesEnd = 0;
  let end = 0;

  return (offset) => {
    const inside = offset + 1;
    let start = end;
    if (inside >= sentencesEnd) {
      start = sentences.before(inside);
      sentencesEnd = sentences.after(offset);
      while (sentencesEnd < text.length && sentences.after(sentencesEnd) - start <= size) {
        sentencesEnd = sentences.after(sentencesEnd);
      }
    }
    end = sentencesEnd;
    if (end - start <= size) return { start, end };

    if (inside - size > start) start = Math.max(start, words().before(inside - size));
    const reach = inside + Math.max(0, size - (inside - start));
    if (reach < end) end = Math.min(end, words().after(reach));
    return { start, end };
  };
}
