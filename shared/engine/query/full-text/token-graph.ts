// The tokens of a query's text as a graph. A token leads from its position to a later one, so that `usa` can run beside
// the whole of `united states`.
import type { Token } from '../../analysis/analyzer.js';
import { checkClauseCount } from '../compound/bool.js';
import type { PhraseSlot } from '../notes.js';

/** These overlap at every position, which would make the paths countless. They are taken as stacked instead. */
const OVERLAPPING_TYPES = ['shingle', '<DOUBLE>'];

const endOf = ({ position, positionLength = 1 }: Token): number => position + positionLength;

export function isGraph(tokens: readonly Token[]): boolean {
  return (
    tokens.some(({ positionLength = 1 }) => positionLength > 1) &&
    !tokens.some(({ type }) => OVERLAPPING_TYPES.includes(type))
  );
}

/** The terms at each position, however far they lead. */
export function slotsOf(tokens: readonly Token[]): PhraseSlot[] {
  const slots: { position: number; terms: string[] }[] = [];
  for (const { position, term } of tokens) {
    const last = slots.at(-1);
    if (last?.position === position) last.terms.push(term);
    else slots.push({ position, terms: [term] });
  }
  return slots;
}

/** Cuts a graph at the positions that every path goes through. */
export function sectionsOf(tokens: readonly Token[]): Token[][] {
  const sections: Token[][] = [];
  let reach = -1;
  for (const token of tokens) {
    if (token.position >= reach) sections.push([]);
    sections[sections.length - 1].push(token);
    reach = Math.max(reach, endOf(token));
  }
  return sections;
}

/** Whether all the tokens of a section lead from its start to its end. */
export function isStack(section: readonly Token[]): boolean {
  return section.every((token) => token.position === section[0].position && endOf(token) === endOf(section[0]));
}

/** Each way through a graph, as a phrase. A word that analysis dropped leaves a gap. */
export function pathsOf(tokens: readonly Token[]): PhraseSlot[][] {
  const paths: PhraseSlot[][] = [];
  const extend = (path: PhraseSlot[], from: number, offset: number): void => {
    const start = tokens.find(({ position }) => position >= from)?.position;
    if (start === undefined) return checkClauseCount(paths.push(path));
    const position = offset + start - from;
    for (const token of tokens) {
      if (token.position === start) extend([...path, { position, terms: [token.term] }], endOf(token), position + 1);
    }
  };
  extend([], tokens[0].position, 0);
  return paths;
}
