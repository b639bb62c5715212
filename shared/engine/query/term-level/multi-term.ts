import { asBuffer } from '../../encoding/byte-reader.js';
import type { Segment } from '../../segment/segment.js';
import type { TermCursor } from '../../segment/terms/term-cursor.js';
import { cached } from '../filter-cache.js';
import { DocSet } from '../matchers/filters.js';
import type { Filter } from '../matchers/matcher.js';
import type { Scope } from '../parser.js';
import { constantQuery, type Query } from '../query.js';

/** The key of a larger set would be too long for the cache. */
const KEYED_TERMS_MAX = 2048;

/** Moves `cursor` through a dictionary, and calls `take` at each term that is wanted. It may stop once that returns false. */
export type TermWalk = (cursor: TermCursor, take: (closeness?: number) => boolean | void) => void;

/** The documents that have any of the terms of a walk, all with one score. A walk that has a key may be cached. */
export function multiTermQuery(field: string, walk: TermWalk, { context, boost }: Scope, keyOf?: () => string): Query {
  const gather = (segment: Segment): Filter | undefined => {
    const terms = segment.terms(field);
    if (terms === undefined) return undefined;
    const cursor = terms.cursor();
    let docs: DocSet | undefined;
    walk(cursor, () => {
      context.shard.checkpoint();
      (docs ??= new DocSet(segment)).addTerm(terms, cursor);
    });
    return docs?.finish();
  };
  if (keyOf === undefined) return constantQuery(boost, gather);
  return constantQuery(
    boost,
    cached(() => `terms ${JSON.stringify(field)} ${keyOf()}`, gather, context.shard),
  );
}

export function termSetQuery(field: string, wanted: readonly Uint8Array[], scope: Scope): Query {
  const walk: TermWalk = (cursor, take) => {
    for (const term of wanted) if (cursor.seek(term)) take();
  };
  const keyOf = (): string => wanted.map((term) => `${term.length} ${asBuffer(term).toString('latin1')}`).join();
  return multiTermQuery(field, walk, scope, wanted.length > KEYED_TERMS_MAX ? undefined : keyOf);
}
