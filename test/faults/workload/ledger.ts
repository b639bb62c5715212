import { isDeepStrictEqual } from 'node:util';

export type Source = Readonly<Record<string, string | number>>;

export type Write =
  | { readonly action: 'index' | 'update'; readonly key: string; readonly source: Source }
  | { readonly action: 'delete'; readonly key: string };

/** A deleted document has a version, and no source. */
export interface DocumentState {
  readonly version: number;
  readonly source?: Source;
}

const UNWRITTEN: readonly DocumentState[] = [{ version: 0 }];

/**
 * What each document may be, given what its writer has been told. A version counts the writes that were applied, so
 * one that is lost or repeated shows even after later writes have replaced its content.
 */
export class Ledger {
  /** Acknowledgements that no history explains. */
  private readonly contradictions: string[] = [];
  private readonly possible = new Map<string, readonly DocumentState[]>();

  acknowledged(write: Write, version: number): void {
    const outcomes = this.statesOf(write.key).map((state) => applied(state, write));
    const fitting = outcomes.filter((state) => state.version === version);
    if (fitting.length === 0) this.contradictions.push(mismatch(write.key, { version }, outcomes));
    this.possible.set(write.key, fitting.length > 0 ? fitting : outcomes.map((state) => ({ ...state, version })));
  }

  /** It may have been applied, or not. */
  unanswered(write: Write): void {
    const before = this.statesOf(write.key);
    const states = [...before, ...before.map((state) => applied(state, write))];
    this.possible.set(write.key, [...new Map(states.map((state) => [JSON.stringify(state), state])).values()]);
  }

  /** What is wrong with a copy that holds these documents. Each names its key in its source. */
  faultsIn(documents: readonly Required<DocumentState>[]): string[] {
    const faults = [...this.contradictions];
    const seen = new Set<string>();
    for (const { version, source } of documents) {
      const key = String(source.key);
      const states = this.statesOf(key);
      if (seen.has(key)) faults.push(`[${key}] is there twice`);
      if (!states.some((state) => isDeepStrictEqual(state, { version, source }))) {
        faults.push(mismatch(key, { version, source }, states));
      }
      seen.add(key);
    }
    for (const [key, states] of this.possible) {
      if (!seen.has(key) && states.every(({ source }) => source !== undefined)) faults.push(`[${key}] is lost`);
    }
    return faults;
  }

  private statesOf(key: string): readonly DocumentState[] {
    return this.possible.get(key) ?? UNWRITTEN;
  }
}

function applied({ version, source }: DocumentState, write: Write): DocumentState {
  if (write.action === 'delete') return { version: version + 1 };
  return { version: version + 1, source: write.action === 'update' ? { ...source, ...write.source } : write.source };
}

function mismatch(key: string, found: DocumentState, expected: readonly DocumentState[]): string {
  return `[${key}] is ${JSON.stringify(found)}, not one of ${JSON.stringify(expected)}`;
}
