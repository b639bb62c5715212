import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import { readList } from '../../options.js';
import type { Passage } from '../../passage.js';
import { adding } from '../kinds.js';
import { ALPHA, DIGIT, type Subword, SubwordSplitter } from './subwords.js';

/** A subword, or several joined: the edge between two nodes, which count from the term's own position. */
interface Piece {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly from: number;
  readonly to: number;
}

/** `word_delimiter_graph`, or else `word_delimiter`, whose joined pieces do not say how far they reach. */
export function wordDelimiterFilter(options: ObjectReader, isGraph: boolean): TokenFilter {
  const delimiter = new WordDelimiter(options, isGraph);
  return adding('alternatives', (tokens, passage) => delimiter.apply(tokens, passage));
}

class WordDelimiter {
  private readonly splitter: SubwordSplitter;
  /** The kinds of subword that become tokens by themselves, and those whose runs are joined. */
  private readonly separateKinds: number;
  private readonly joinedKinds: number;
  private readonly joinsAll: boolean;
  private readonly keepsOriginal: boolean;
  private readonly adjustsOffsets: boolean;
  private readonly sparesKeywords: boolean;
  private readonly protectedWords: ReadonlySet<string>;

  constructor(
    options: ObjectReader,
    private readonly isGraph: boolean,
  ) {
    const kindIf = (key: string, fallback: boolean, kind: number): number =>
      (options.boolean(key) ?? fallback) ? kind : 0;
    this.splitter = new SubwordSplitter(options);
    this.separateKinds = kindIf('generate_word_parts', true, ALPHA) | kindIf('generate_number_parts', true, DIGIT);
    this.joinedKinds = kindIf('catenate_words', false, ALPHA) | kindIf('catenate_numbers', false, DIGIT);
    this.joinsAll = options.boolean('catenate_all') ?? false;
    this.keepsOriginal = options.boolean('preserve_original') ?? false;
    this.adjustsOffsets = !isGraph || (options.boolean('adjust_offsets') ?? true);
    this.sparesKeywords = isGraph && (options.boolean('ignore_keywords') ?? false);
    this.protectedWords = new Set(readList(options, 'protected_words'));
  }

  *apply(tokens: Iterable<Token>, passage: Passage): Iterable<Token> {
    let shift = 0;
    let previous = -1;
    for (const token of tokens) {
      const followsAWord = previous >= 0 && token.position === previous + 1;
      previous = token.position;
      token.position += shift;
      const pieces = this.piecesOf(token);
      if (pieces === undefined) yield token;
      else if (pieces.length > 0) {
        shift += pieces[pieces.length - 1].from;
        for (const piece of pieces) yield this.tokenOf(piece, token, passage);
      } else if (!this.isGraph && followsAWord) shift--;
    }
  }

  /** Undefined if the token stays as it is. */
  private piecesOf({ term, keyword }: Token): Piece[] | undefined {
    if (this.protectedWords.has(term) || (keyword && this.sparesKeywords)) return undefined;
    const subwords = this.splitter.split(term);
    if (subwords.length === 1 && subwords[0].end - subwords[0].start === term.length) return undefined;
    const pieces = subwords.length === 1 ? [join(term, subwords, 0, 1)] : this.combine(term, subwords);
    const longerFirst = this.isGraph ? 1 : -1;
    pieces.sort((a, b) => a.from - b.from || a.start - b.start || longerFirst * (b.end - a.end));
    if (!this.keepsOriginal) return pieces;
    const to = pieces.reduce((last, piece) => Math.max(last, piece.to), 1);
    return [{ text: term, start: 0, end: term.length, from: 0, to }, ...pieces];
  }

  private combine(term: string, subwords: readonly Subword[]): Piece[] {
    const pieces: Piece[] = [];
    let node = 0;
    let lastJoinedCount = 0;
    for (const run of runsOf(subwords)) {
      const [from, isSeparate] = [node, (run[0].kind & this.separateKinds) !== 0];
      if (isSeparate) for (const subword of run) pieces.push(join(term, [subword], node, ++node));
      if ((run[0].kind & this.joinedKinds) === 0) continue;
      lastJoinedCount = run.length;
      if (!isSeparate) node++;
      if (run.length > 1 || !isSeparate) pieces.push(join(term, run, from, node));
    }
    if (this.joinsAll && subwords.length > lastJoinedCount) pieces.push(join(term, subwords, 0, Math.max(node, 1)));
    return pieces;
  }

  private tokenOf({ text, start, end, from, to }: Piece, whole: Token, passage: Passage): Token {
    const token = passage.derive(whole, text);
    token.position += from;
    if (this.isGraph) token.positionLength = to - from;
    // Once a filter has changed the term's length, its characters no longer say where they were.
    if (this.adjustsOffsets && whole.endOffset - whole.startOffset === whole.term.length) {
      [token.startOffset, token.endOffset] = [whole.startOffset + start, whole.startOffset + end];
    }
    return token;
  }
}

/** Neighbours of one kind. */
function runsOf(subwords: readonly Subword[]): Subword[][] {
  const runs: Subword[][] = [];
  for (const subword of subwords) {
    const run = runs.at(-1);
    if (run !== undefined && run[0].kind & subword.kind) run.push(subword);
    else runs.push([subword]);
  }
  return runs;
}

function join(term: string, subwords: readonly Subword[], from: number, to: number): Piece {
  const text = subwords.map(({ start, end }) => term.slice(start, end)).join('');
  return { text, start: subwords[0].start, end: subwords[subwords.length - 1].end, from, to };
}
