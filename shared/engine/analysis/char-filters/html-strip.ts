import type { ObjectReader } from '#shared/json/object-reader.js';
import type { CharFilter } from '../analyzer.js';
import { lazyLibrary } from '../library.js';
import { readList } from '../options.js';
import { Passage } from '../passage.js';
import { Rewrite } from '../rewrite.js';

const entities = lazyLibrary<typeof import('entities')>('entities');

/** These vanish, so that `<b>b</b>old` is one word. Any other tag becomes a line break. */
const INLINE_TAGS = new Set(
  `a abbr acronym b basefont bdo big cite code dfn em font i img input kbd label q s samp select small span strike
   strong sub sup textarea tt u var`.split(/\s+/),
);

/** Only quoted values run past the next `<`, and they are counted, so a tag that never ends is soon given up. */
const TAG =
  /<\s{0,20}(\/?)\s{0,20}([\p{L}_:][\p{L}\p{N}_:.-]*)(?:[\s/][^<>"']*(?:(?:"[^"]*"|'[^']*')[^<>"']*){0,100})?>/uy;
const DECLARATION = /<[!?][^<>]*>/y;
const ENTITY = /&(?:#\d{1,7};?|#[xX][\da-fA-F]{1,6};?|[a-zA-Z][a-zA-Z\d]{1,31}(?:;|$))/y;
const CDATA_START = '<![CDATA[';

export function htmlStripCharFilter(options: ObjectReader): CharFilter {
  const kept = new Set(readList(options, 'escaped_tags')?.map((name) => name.toLowerCase()));
  // The size of a buffer, where the text is a stream. Here all of it is at hand.
  options.integer('read_ahead');
  const strip = (text: string, rewrite: Rewrite): void => new HtmlStripper(text, rewrite, kept).run();
  return Object.assign(strip, { needsContext: true });
}

export function stripHtml(text: string): string {
  const rewrite = new Rewrite(text, new Passage(text.length));
  new HtmlStripper(text, rewrite, new Set()).run();
  return rewrite.result;
}

/** Each method takes the place where markup may start, and returns the place to go on from. */
class HtmlStripper {
  constructor(
    private readonly text: string,
    private readonly rewrite: Rewrite,
    private readonly kept: ReadonlySet<string>,
  ) {}

  run(): void {
    const markup = /[<&]/g;
    for (let found = markup.exec(this.text); found !== null; found = markup.exec(this.text)) {
      markup.lastIndex = found[0] === '&' ? this.entity(found.index) : this.bracket(found.index);
    }
  }

  private entity(start: number): number {
    const reference = this.matchAt(ENTITY, start)?.[0];
    if (reference === undefined) return start + 1;
    const closed = reference.endsWith(';') ? reference : `${reference};`;
    const decoded = closed === '&nbsp;' ? ' ' : entities().decodeHTMLStrict(closed);
    return decoded === closed ? start + 1 : this.replace(start, start + reference.length, decoded);
  }

  private bracket(start: number): number {
    if (this.text.startsWith('<!--', start)) return this.replace(start, this.after(/-->/g, start + 4), '');
    if (this.text.startsWith(CDATA_START, start)) return this.characterData(start);
    const declaration = this.matchAt(DECLARATION, start);
    return declaration === null ? this.tag(start) : this.replace(start, start + declaration[0].length, '');
  }

  private characterData(start: number): number {
    const end = this.text.indexOf(']]>', this.replace(start, start + CDATA_START.length, ''));
    return end < 0 ? this.text.length : this.replace(end, end + 3, '');
  }

  private tag(start: number): number {
    const tag = this.matchAt(TAG, start);
    if (tag === null) return start + 1;
    const [name, end] = [tag[2].toLowerCase(), start + tag[0].length];
    if (this.kept.has(name)) return end;
    const opensCode = tag[1] === '' && (name === 'script' || name === 'style') && !tag[0].endsWith('/>');
    if (opensCode) return this.replace(start, this.after(new RegExp(`</\\s*${name}\\s*>`, 'gi'), end), '\n');
    return this.replace(start, end, INLINE_TAGS.has(name) ? '' : '\n');
  }

  /** The end of the text, if `closer` never comes. */
  private after(closer: RegExp, from: number): number {
    return this.matchAt(closer, from) === null ? this.text.length : closer.lastIndex;
  }

  private matchAt(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  private replace(start: number, end: number, replacement: string): number {
    this.rewrite.replace(start, end, replacement);
    return end;
  }
}
