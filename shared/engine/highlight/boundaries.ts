// Where sentences and words end, as Java's BreakIterator has it. Unicode's own rules would differ: they end a sentence
// at each line break, and a word at each hyphen.

const CLOSER = String.raw`\p{Pe}\p{Pf}"'`;
const SPACE = String.raw`\t\r\f\n\u2028\p{Zs}`;
const STOP = '!?。！？';
const PERIOD = '.．';

const SENTENCE_END = new RegExp(
  [
    String.raw`\u2029`,
    `[${STOP}।॥][${STOP}${PERIOD}${CLOSER}]*[${SPACE}]*`,
    // The look behind keeps a run of periods from being tried at each of them.
    String.raw`[${PERIOD}](?<![${PERIOD}][${CLOSER}]*[${PERIOD}])[${PERIOD}${CLOSER}]*` +
      String.raw`(?:[${SPACE}]+(?=[\p{Lu}\p{Lt}\p{Lo}\p{Lm}])|[${SPACE}]{2,}(?=[^${SPACE}])|` +
      String.raw`[${SPACE}]*(?=[^\p{L}\p{N}\p{M}\p{Pe}\p{Pf},${SPACE}${STOP}${PERIOD}]{1,8}\p{L}))`,
  ].join('|'),
  'gu',
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}])+`;
const WORD = String.raw`${LETTERS}(?:[\p{Pd}\p{Pc}\u00ad\u2027"'.]${LETTERS})*`;
const NUMBER = String.raw`\p{N}+(?:["',.]\p{N}+)*`;

const WORD_END = new RegExp(
  [
    String.raw`(?:[#.\p{Sc}](?=\p{N}))?(?:${WORD}|${NUMBER})+(?:(?<=\p{N})[%&¢‰])?`,
    String.raw`\p{sc=Han}+|[\p{sc=Katakana}ー]+|[\p{sc=Hiragana}ー]+`,
    String.raw`[\t\p{Zs}]+\r?\n?|\r\n|[^]`,
  ].join('|'),
  'gu',
);

export class Boundaries {
  /** Ascending, from 0 to the text's length. */
  private readonly offsets = [0];

  constructor(text: string, unit: 'sentence' | 'word') {
    const end = unit === 'word' ? WORD_END : SENTENCE_END;
    for (end.lastIndex = 0; end.test(text);) this.offsets.push(end.lastIndex);
    if (this.offsets.at(-1) !== text.length) this.offsets.push(text.length);
  }

  /** The last boundary below `offset`, or the text's start. */
  before(offset: number): number {
    return this.offsets[Math.max(0, this.countUpTo(offset - 1) - 1)];
  }

  /** The first boundary above `offset`, or the text's end. */
  after(offset: number): number {
    return this.offsets[Math.min(this.offsets.length - 1, this.countUpTo(offset))];
  }

  private countUpTo(offset: number): number {
    let [low, high] = [0, this.offsets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.offsets[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
