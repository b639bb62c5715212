import type { ObjectReader } from '#shared/json/object-reader.js';
import { readArrowRules } from '../../options.js';

const DELIMITER = 0;
const LOWER = 1;
const UPPER = 2;
export const ALPHA = LOWER | UPPER;
export const DIGIT = 4;

const KINDS = new Map(
  Object.entries({ LOWER, UPPER, ALPHA, DIGIT, ALPHANUM: ALPHA | DIGIT, SUBWORD_DELIM: DELIMITER }),
);

export interface Subword {
  readonly start: number;
  readonly end: number;
  /** `ALPHA`, `DIGIT` or both, by its first character. */
  readonly kind: number;
}

const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return character < 'a' ? UPPER : LOWER;
  return /\d/.test(character) ? DIGIT : DELIMITER;
});

/** Finds `Power`, `Shot` and `500` in `PowerShot-500's`. */
export class SubwordSplitter {
  private readonly splitsOnCase: boolean;
  private readonly splitsOnDigits: boolean;
  private readonly dropsPossessive: boolean;
  private readonly ownKinds = new Map<string, number>();

  constructor(options: ObjectReader) {
    this.splitsOnCase = options.boolean('split_on_case_change') ?? true;
    this.splitsOnDigits = options.boolean('split_on_numerics') ?? true;
    this.dropsPossessive = options.boolean('stem_english_possessive') ?? true;
    for (const [character, name] of readArrowRules(options, 'type_table') ?? []) {
      const kind = KINDS.get(name);
      if (character.length !== 1 || kind === undefined)
        throw options.error(`Invalid Mapping Rule : [${character} => ${name}]`);
      this.ownKinds.set(character, kind);
    }
  }

  split(term: string): Subword[] {
    const subwords: Subword[] = [];
    for (let start = 0; start < term.length;) {
      const first = this.kindAt(term, start);
      let end = start + 1;
      if (first !== DELIMITER) {
        while (this.continues(this.kindAt(term, end - 1), this.kindAt(term, end))) end++;
        subwords.push({ start, end, kind: first & ALPHA ? first | ALPHA : first });
        if (this.dropsPossessive && this.isPossessiveAt(term, end)) end += 2;
      }
      start = end;
    }
    return subwords;
  }

  private continues(previous: number, next: number): boolean {
    if (next === DELIMITER) return false;
    if (previous & next) return true;
    if (previous & ALPHA && next & ALPHA) return !this.splitsOnCase || (previous & UPPER) !== 0;
    return !this.splitsOnDigits;
  }

  private isPossessiveAt(term: string, at: number): boolean {
    if (term[at] !== "'" || term[at + 1]?.toLowerCase() !== 's') return false;
    return (this.kindAt(term, at - 1) & ALPHA) !== 0 && this.kindAt(term, at + 2) === DELIMITER;
  }

  private kindAt(term: string, at: number): number {
    if (at >= term.length) return DELIMITER;
    return this.ownKinds.get(term[at]) ?? ASCII_KINDS[term.charCodeAt(at)] ?? kindOf(term[at]);
  }
}

function kindOf(unit: string): number {
  if (/\p{Ll}/u.test(unit)) return LOWER;
  if (/\p{Lu}/u.test(unit)) return UPPER;
  if (/[\p{L}\p{M}]/u.test(unit)) return ALPHA;
  if (/\p{N}/u.test(unit)) return DIGIT;
  // Half of a surrogate pair joins whatever is beside it.
  return /\p{Cs}/u.test(unit) ? ALPHA | DIGIT : DELIMITER;
}
