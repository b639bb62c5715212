import {
  CONNECTOR,
  DIGIT,
  EXTENDS,
  HAN,
  HANGUL,
  HEBREW,
  HIRAGANA,
  JOINS_DIGITS,
  JOINS_LETTERS,
  KATAKANA,
  KEYCAP_BASE,
  LETTER,
  PICTOGRAPH,
  propertiesOf,
  REGIONAL_INDICATOR,
  SKIN_TONE,
  SOUTHEAST_ASIAN,
} from './word-break.js';

const WORD_PART = LETTER | DIGIT | KATAKANA | CONNECTOR;
const APOSTROPHE = 0x27;
const QUOTATION_MARK = 0x22;
const ZERO_WIDTH_JOINER = 0x200d;
const ENCLOSING_KEYCAP = 0x20e3;
const TEXT_STYLE = 0xfe0e;
const EMOJI_STYLE = 0xfe0f;
const FIRST_TAG = 0xe0020;
const CANCEL_TAG = 0xe007f;

/** Finds the words of UAX #29 and the emoji of UTS #51. Where both start at one place, the longer counts. */
export class WordScanner {
  /** Of the token that `scan` found last. */
  type = '';
  private text = '';
  /** The text is taken to end here, which is how an overlong word is cut. */
  private limit = 0;

  constructor(private readonly lengthMax: number) {}

  /** The end of the token that begins at `start`, or `start` if none does. */
  scan(text: string, start: number): number {
    this.text = text;
    this.limit = Math.min(text.length, start + this.lengthMax);
    const first = this.propertiesAt(start);
    const wordEnd = first & WORD_PART ? this.word(start) : this.otherScript(start, first);
    const emojiEnd = this.emoji(start, first);
    if (emojiEnd === start || emojiEnd < wordEnd) return wordEnd;
    this.type = '<EMOJI>';
    return emojiEnd;
  }

  /** Rules WB5 to WB13b. */
  private word(start: number): number {
    let end = start;
    let previous = CONNECTOR;
    let inAny = 0;
    let inAll = -1;
    for (;;) {
      const found = this.propertiesAt(end);
      const current = adjoins(previous, found) ? found : this.punctuation(previous, end);
      if (current === 0) break;
      inAny |= current;
      inAll &= current;
      previous = current;
      end = this.after(end);
    }
    this.type = wordType(inAny, inAll);
    return inAny & (LETTER | DIGIT | KATAKANA) ? end : start;
  }

  /** What the mark at `at` counts as if it stays within the word, as in `can't` and `3.14`. Else 0. */
  private punctuation(previous: number, at: number): number {
    const mark = this.codePointAt(at);
    if (previous & HEBREW && mark === APOSTROPHE) return JOINS_LETTERS;
    const onBothSides = previous & this.propertiesAt(this.after(at));
    if (onBothSides & HEBREW && mark === QUOTATION_MARK) return LETTER;
    if (onBothSides & LETTER && propertiesOf(mark) & JOINS_LETTERS) return LETTER;
    return onBothSides & DIGIT && propertiesOf(mark) & JOINS_DIGITS ? DIGIT : 0;
  }

  /** The scripts that the annex leaves to a dictionary: a run of Thai is one token, and so is each ideograph. */
  private otherScript(start: number, first: number): number {
    if (first & (HAN | HIRAGANA)) {
      this.type = first & HAN ? '<IDEOGRAPHIC>' : '<HIRAGANA>';
      return this.after(start);
    }
    this.type = '<SOUTHEAST_ASIAN>';
    let end = start;
    while (this.propertiesAt(end) & SOUTHEAST_ASIAN) end = this.after(end);
    return end;
  }

  private emoji(start: number, first: number): number {
    if (first & KEYCAP_BASE) return this.keycap(start);
    if (first & REGIONAL_INDICATOR) {
      const second = this.after(start);
      return this.propertiesAt(second) & REGIONAL_INDICATOR ? this.after(second) : start;
    }
    return first & (PICTOGRAPH | EXTENDS) ? this.pictographs(start) : start;
  }

  private keycap(start: number): number {
    const styled = this.afterUnstyled(start);
    const isStyled = this.codePointAt(styled) === EMOJI_STYLE;
    if (isStyled && this.codePointAt(styled + 1) === ENCLOSING_KEYCAP) return this.afterUnstyled(styled + 1);
    for (let at = start + 1; at < styled; at++) {
      if (this.codePointAt(at) === ENCLOSING_KEYCAP) return styled;
    }
    return start;
  }

  /** One pictograph, or several that joiners make into one. */
  private pictographs(start: number): number {
    let end = start;
    for (;;) {
      let at = end;
      while (this.codePointAt(at) === ZERO_WIDTH_JOINER) at++;
      const isJoined = end === start || this.codePointAt(at - 1) === ZERO_WIDTH_JOINER;
      const properties = this.propertiesAt(at);
      const isElement = properties & PICTOGRAPH || (properties & SKIN_TONE && (at === start || end > start));
      if (!isJoined || !isElement) return this.afterTags(end, start);
      end = this.afterUnstyled(at);
      if (properties & PICTOGRAPH && this.codePointAt(end) === EMOJI_STYLE) end++;
    }
  }

  /** Tags spell out the region of a flag. */
  private afterTags(end: number, start: number): number {
    let at = end;
    while (this.codePointAt(at) >= FIRST_TAG && this.codePointAt(at) < CANCEL_TAG) at += 2;
    return end > start && at > end && this.codePointAt(at) === CANCEL_TAG ? at + 2 : end;
  }

  /** The end of the character at `at`, with all that extends it (rule WB4). */
  private after(at: number): number {
    do at += this.widthAt(at);
    while (this.propertiesAt(at) & EXTENDS);
    return at;
  }

  /** As `after`, but stops at a selector of text or emoji style. */
  private afterUnstyled(at: number): number {
    do at += this.widthAt(at);
    while (this.propertiesAt(at) & EXTENDS && !isStyleSelector(this.codePointAt(at)));
    return at;
  }

  private widthAt(at: number): number {
    return this.codePointAt(at) > 0xffff ? 2 : 1;
  }

  private propertiesAt(at: number): number {
    return propertiesOf(this.codePointAt(at));
  }

  /** NUL, which is part of no token, for a character that does not fit below the limit. */
  private codePointAt(at: number): number {
    if (at >= this.limit) return 0;
    const codePoint = this.text.codePointAt(at) as number;
    return codePoint > 0xffff && at + 1 === this.limit ? 0 : codePoint;
  }
}

function adjoins(previous: number, current: number): boolean {
  if (!(current & WORD_PART)) return false;
  return ((previous | current) & CONNECTOR) !== 0 || (previous & KATAKANA) === (current & KATAKANA);
}

/** By the properties that any, and that all, of the word's characters have. */
function wordType(inAny: number, inAll: number): string {
  if (inAll & HANGUL) return '<HANGUL>';
  if (inAll & KATAKANA) return '<KATAKANA>';
  return inAny & (LETTER | KATAKANA) ? '<ALPHANUM>' : '<NUM>';
}

function isStyleSelector(codePoint: number): boolean {
  return codePoint === TEXT_STYLE || codePoint === EMOJI_STYLE;
}
