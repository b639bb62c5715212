// Finds what a query looks for among the tokens of a text.
import { once } from '#shared/runtime/once.js';
import type { Token } from '../analysis/analyzer.js';
import type { Note, PhraseNote, TermNote } from '../query/notes.js';
import type { Match } from './highlighter.js';

/** To compare each token with so many terms is faster than to hash it. */
const SCANNED_NOTES_MAX = 8;

/** A token that fills a phrase's slot. */
interface Filling {
  readonly token: Token;
  /** Where the phrase would start, if it were exact. */
  readonly origin: number;
}

/** By ascending offset. A token that several notes look for is listed once. */
export function findMatches(tokens: readonly Token[], notes: readonly Note[], checkpoint: () => void): Match[] {
  if (notes.length <= SCANNED_NOTES_MAX && notes.every((note) => note.kind === 'term')) return findTerms(tokens, notes);
  const byTerm = once(() => groupByTerm(tokens));
  const found = new Map<Token, Match>();
  notes.forEach((note, clause) => {
    checkpoint();
    const add = (token: Token, key: string, continuesPhrase = false): void => {
      const { startOffset: start, endOffset: end, position } = token;
      const known = found.get(token);
      if (known !== undefined && (known.continuesPhrase || !continuesPhrase)) return;
      found.set(token, { start, end, key, boost: note.boost, clause, position, continuesPhrase });
    };
    if (note.kind === 'term') {
      for (const token of byTerm().get(note.term) ?? []) add(token, note.term);
    } else if (note.kind === 'phrase') {
      findPhrases(note, byTerm(), checkpoint, (token, slot) => add(token, token.term, slot > 0));
    } else {
      for (const [term, own] of byTerm()) if (note.matches(term)) own.forEach((token) => add(token, `\0${clause}`));
    }
  });
  return [...found.values()].sort(byOffsets);
}

function findTerms(tokens: readonly Token[], notes: readonly TermNote[]): Match[] {
  const matches: Match[] = [];
  for (const { term, startOffset: start, endOffset: end, position } of tokens) {
    const clause = notes.findIndex((note) => note.term === term);
    if (clause < 0) continue;
    matches.push({ start, end, key: term, boost: notes[clause].boost, clause, position, continuesPhrase: false });
  }
  return matches.sort((a, b) => byOffsets(a, b) || a.clause - b.clause);
}

function groupByTerm(tokens: readonly Token[]): Map<string, Token[]> {
  const byTerm = new Map<string, Token[]>();
  for (const token of tokens) {
    if (byTerm.get(token.term)?.push(token) === undefined) byTerm.set(token.term, [token]);
  }
  return byTerm;
}

export function byOffsets(a: Match, b: Match): number {
  return a.start - b.start || a.end - b.end;
}

/** A phrase matches where each slot has a token of its own, and their origins are within the slop of each other. */
function findPhrases(
  { slots, slop }: PhraseNote,
  byTerm: ReadonlyMap<string, readonly Token[]>,
  checkpoint: () => void,
  take: (token: Token, slot: number) => void,
): void {
  const fillings = slots.map(({ position, terms }): Filling[] =>
    terms
      .flatMap((term) => byTerm.get(term) ?? [])
      .map((token) => ({ token, origin: token.position - position }))
      .sort((a, b) => a.origin - b.origin),
  );
  const origins = [...new Set(fillings.flat().map(({ origin }) => origin))].sort((a, b) => a - b);
  const firsts = slots.map(() => 0);

  for (const origin of origins) {
    checkpoint();
    const chosen: Token[] = [];
    for (const [slot, own] of fillings.entries()) {
      while (firsts[slot] < own.length && own[firsts[slot]].origin < origin) firsts[slot]++;
      let next = firsts[slot];
      while (next < own.length && chosen.includes(own[next].token)) next++;
      if (next === own.length || own[next].origin > origin + slop) break;
      chosen.push(own[next].token);
    }
    if (chosen.length === slots.length) chosen.forEach(take);
  }
}
