import type { TermCursor } from '../../segment/terms/term-cursor.js';
import { DocSet } from '../matchers/filters.js';
import type { Scope } from '../parser.js';
import { constantQuery, type Query } from '../query.js';

/** Moves `cursor` through a dictionary, and calls `take` at each term that is wanted. */
export type TermWalk = (cursor: TermCursor, take: () => void) => void;

/** The documents that have any of the terms of a walk, all with one score. */
export function multiTermQuery(field: string, walk: TermWalk, { context, boost }: Scope): Query {
  return constantQuery(boost, (segment) => {
    const terms = segment.terms(field);
    if (terms === undefined) return undefined;
    const cursor = terms.cursor();
    let docs: DocSet | undefined;
    walk(cursor, () => {
      context.shard.checkpoint();
      (docs ??= new DocSet(segment)).addTerm(terms, cursor);
    });
    return docs?.finish();
  });
}

export function termSetQuery(field: string, wanted: readonly Uint8Array[], scope: Scope): Query {
  const walk: TermWalk = (cursor, take) => {
    for (const term of wanted) if (cursor.seek(term)) take();
  };
  return multiTermQuery(field, walk, scope);
}
