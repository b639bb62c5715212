// What a query looks for, as highlighters need to know it. See `QueryContext.notes`.

export type Note = TermNote | PhraseNote | PatternNote;

interface FieldNote {
  readonly field: string;
  readonly boost: number;
}

export interface TermNote extends FieldNote {
  readonly kind: 'term';
  readonly term: string;
}

/** One place in a phrase, which any of its terms may fill. */
export interface PhraseSlot {
  readonly position: number;
  readonly terms: readonly string[];
}

export interface PhraseNote extends FieldNote {
  readonly kind: 'phrase';
  readonly slots: readonly PhraseSlot[];
  readonly slop: number;
}

/** A prefix, wildcard or regular expression. */
export interface PatternNote extends FieldNote {
  readonly kind: 'pattern';
  readonly matches: (term: string) => boolean;
}
