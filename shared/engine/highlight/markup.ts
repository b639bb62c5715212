import { tooLarge } from '#shared/errors/common.js';
import type { HighlightOptions } from './highlight-spec.js';

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Mark extends Span {
  /** Chooses among the tags. The first, if it is left out. */
  readonly tag?: number;
}

const MARKED_LENGTH_MAX = 64 << 20;

const HTML_ENTITIES: Record<string, string> = {
  '"': '&quot;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  "'": '&#x27;',
  '/': '&#x2F;',
};

/** Tags are the request's own, and there is a pair for every match. */
export function checkMarkedLength(length: number): void {
  if (length > MARKED_LENGTH_MAX)
    throw tooLarge(`the highlights take more than ${MARKED_LENGTH_MAX >> 20}mb on one shard`);
}

export function encode(text: string, { escapesHtml }: HighlightOptions): string {
  return escapesHtml ? text.replace(/["&<>'/]/g, (character) => HTML_ENTITIES[character]) : text;
}

/** A part of a text, with tags around its marks. Those ascend, and any that overlap share their tags. */
export function markUp(text: string, part: Span, marks: readonly Mark[], options: HighlightOptions): string {
  const { preTags, postTags } = options;
  let marked = '';
  let at = part.start;
  for (let i = 0; i < marks.length; i++) {
    const { start, tag = 0 } = marks[i];
    let { end } = marks[i];
    while (i + 1 < marks.length && marks[i + 1].start < end) end = Math.max(end, marks[++i].end);
    end = Math.min(end, part.end);
    if (end <= at) continue;
    marked += encode(text.slice(at, start), options) + preTags[tag % preTags.length];
    marked += encode(text.slice(Math.max(at, start), end), options) + postTags[tag % postTags.length];
    at = end;
    checkMarkedLength(marked.length);
  }
  return marked + encode(text.slice(at, part.end), options);
}
