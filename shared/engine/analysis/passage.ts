import { illegalArgument } from '#shared/errors/common.js';
import type { Token, TokenFilter } from './analyzer.js';

const BUDGET_BASE = 4_000_000;
const BUDGET_PER_UNIT = 2000;
const BUDGET_MAX = 256_000_000;
/** What a token costs besides its characters. */
const TOKEN_COST = 16;
const HELD_TOKENS_MAX = 2_000_000;

/** One text's way through a chain. Filters multiply each other's output, so all that they add comes out of a budget. */
export class Passage {
  /** The positions that were emptied after the last token. Known once the tokens have run out. */
  trailingGap = 0;
  private budget: number;

  constructor(readonly textLength: number) {
    this.budget = Math.min(BUDGET_BASE + BUDGET_PER_UNIT * textLength, BUDGET_MAX);
  }

  spend(units: number): void {
    this.budget -= units;
    if (this.budget < 0) throw illegalArgument('the analyzer makes too many tokens or characters of this text');
  }

  /** A further token, which has the place and the type of `origin` until they are changed. */
  derive(origin: Token, term: string): Token {
    this.spend(TOKEN_COST + term.length);
    const { position, startOffset, endOffset, type } = origin;
    const token: Token = { term, position, startOffset, endOffset, type };
    if (origin.positionLength !== undefined) token.positionLength = origin.positionLength;
    if (origin.keyword) token.keyword = true;
    return token;
  }

  /** What `filter` makes of one token, as if there were no others. Its position counts as 0. */
  aside(filter: TokenFilter, token: Token): Token[] {
    const { trailingGap } = this;
    token.position = 0;
    const results = holdAll(filter([token], this));
    this.trailingGap = trailingGap;
    return results;
  }
}

/** For a filter that looks ahead. */
export function holdAll(tokens: Iterable<Token>): Token[] {
  const held: Token[] = [];
  for (const token of tokens) {
    if (held.push(token) > HELD_TOKENS_MAX) {
      throw illegalArgument(`a filter that looks ahead takes at most ${HELD_TOKENS_MAX} tokens of one value`);
    }
  }
  return held;
}
