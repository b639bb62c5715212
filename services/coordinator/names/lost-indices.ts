import type { GetResponse } from '#proto/v1/documents.js';
import type { SearchResponse } from '#proto/v1/search.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { PleiadError } from '#shared/errors/error.js';

const ATTEMPTS_MAX = 8;

/**
 * Runs a read again if it fails, or `isWhole` denies its answer, and an index has been deleted since it began. Its
 * names may stand for another index by now, as when an alias is swapped and its old index removed in one step.
 */
export async function outlastingDeletions<Answer>(
  view: ClusterView,
  read: () => Promise<Answer>,
  isWhole: (answer: Answer) => boolean = () => true,
): Promise<Answer> {
  for (let attempt = 1; ; attempt++) {
    const lastDeleted = view.state.deletedIndices.at(-1);
    const mayRetry = (): boolean => attempt < ATTEMPTS_MAX && view.state.deletedIndices.at(-1) !== lastDeleted;
    try {
      const answer = await read();
      if (isWhole(answer) || !mayRetry()) return answer;
    } catch (error) {
      if (!isLoss(error) || !mayRetry()) throw error;
    }
  }
}

export function hasNoFailure({ documents }: GetResponse): boolean {
  return documents.every(({ failure }) => failure === undefined);
}

/** A scroll that has begun holds snapshots, and is not begun a second time. */
export function isFinal({ shards, scrollId }: SearchResponse): boolean {
  return shards?.failed === 0 || scrollId !== undefined;
}

function isLoss(error: unknown): boolean {
  return error instanceof PleiadError && (error.status === 404 || error.status >= 500);
}
