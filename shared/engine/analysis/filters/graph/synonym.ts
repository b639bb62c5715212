import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import type { FilterContext } from '../../factory.js';
import { holdAll, type Passage } from '../../passage.js';
import { adding } from '../kinds.js';
import { type Stretch, SynonymRules } from './synonym-rules.js';

/** A synonym's word, waiting for its position. One that replaces a whole match by itself takes that match's extent. */
interface Overlay {
  readonly term: string;
  readonly extent?: Pick<Token, 'endOffset' | 'positionLength'>;
}

/** Lays the words of each synonym over those of the text from the match on, so it adds no positions within a text. */
export function synonymFilter(options: ObjectReader, { upstream }: FilterContext): TokenFilter {
  const rules = new SynonymRules(options, upstream);
  return adding('alternatives', function* (input, passage) {
    /** For the current token, and for those after it. */
    const waiting: Overlay[][] = [];
    let [previous, position] = [-1, -1];
    let last: Token | undefined;
    for (const stretch of rules.stretchesOf(holdAll(input))) {
      addOverlays(waiting, stretch);
      const isKept = stretch.synonyms?.keepsOriginal ?? true;
      for (const token of stretch.tokens) {
        const overlays = waiting.shift() ?? [];
        position += isKept ? token.position - previous : Math.min(overlays.length, 1);
        previous = token.position;
        last = Object.assign(token, { position });
        const synonyms = tokensOf(overlays, token, passage);
        if (isKept) yield token;
        yield* synonyms;
      }
    }
    for (const overlays of waiting) yield* tokensOf(overlays, { ...(last as Token), position: ++position }, passage);
  });
}

function addOverlays(waiting: Overlay[][], { tokens, synonyms }: Stretch): void {
  if (synonyms === undefined) return;
  const { endOffset } = tokens[tokens.length - 1];
  const extent = { endOffset, positionLength: synonyms.keepsOriginal ? tokens.length : 1 };
  for (const phrase of synonyms.phrases.values()) {
    phrase.forEach((term, i) => (waiting[i] ??= []).push(phrase.length === 1 ? { term, extent } : { term }));
  }
}

function tokensOf(overlays: readonly Overlay[], beneath: Token, passage: Passage): Token[] {
  return overlays.map(({ term, extent }) =>
    Object.assign(passage.derive(beneath, term), { type: 'SYNONYM', keyword: false, positionLength: 1 }, extent),
  );
}
