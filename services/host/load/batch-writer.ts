// Sends rows again only when the node has said that it did not write them, so that none is written twice.
import { setTimeout as sleep } from 'node:timers/promises';
import { type BulkItem, describeError, describeReply, type IndexClient, NoAnswer } from './index-client.js';
import type { LoadOptions } from './options.js';
import { type DocumentRow, LoadError } from './row.js';

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 30_000;
const TOO_LARGE = 413;
const BUSY = 429;
/** Refusals that concern the index, which every further row would meet too. */
const INDEX_STATUSES = [401, 403, 404, BUSY];
const INDEX_ERRORS = ['invalid_index_name_exception', 'index_closed_exception'];

export type Outcome =
  | { readonly kind: 'created' | 'replaced' | 'dropped' }
  /** An `unsent` row was certainly not written, for a reason that is not its own. A `doubtful` one may have been. */
  | { readonly kind: 'refused' | 'unsent' | 'doubtful'; readonly reason: string };

export class BatchWriter {
  constructor(
    private readonly client: IndexClient,
    private readonly options: Pick<LoadOptions, 'pipeline' | 'retries'>,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives an outcome for each row. */
  async write(rows: readonly DocumentRow[]): Promise<Map<DocumentRow, Outcome>> {
    const outcomes = new Map<DocumentRow, Outcome>();
    await this.writeInto(outcomes, rows);
    return outcomes;
  }

  /** Waits before the retry of that number, from 0. False if there is to be none. */
  async mayRetry(retry: number): Promise<boolean> {
    if (retry >= this.options.retries) return false;
    const delayMs = Math.min(FIRST_DELAY_MS * 2 ** retry, LONGEST_DELAY_MS);
    return sleep(delayMs, true, { signal: this.signal }).catch(() => false);
  }

  private async writeInto(outcomes: Map<DocumentRow, Outcome>, rows: readonly DocumentRow[]): Promise<void> {
    let pending = rows;
    for (let retry = 0; pending.length > 0; retry++) {
      const answer = await this.send(pending);
      if (answer === 'too large') return this.writeHalves(outcomes, pending);
      pending.forEach((row, slot) => outcomes.set(row, answer[slot].outcome));
      pending = pending.filter((_, slot) => answer[slot].isBusy);
      if (pending.length > 0 && !(await this.mayRetry(retry))) return;
    }
  }

  /** A proxy may allow smaller bodies than a node does. */
  private async writeHalves(outcomes: Map<DocumentRow, Outcome>, rows: readonly DocumentRow[]): Promise<void> {
    if (rows.length === 1) {
      outcomes.set(rows[0], { kind: 'refused', reason: 'the row is larger than the node accepts' });
      return;
    }
    const [first, second] = [rows.slice(0, rows.length >> 1), rows.slice(rows.length >> 1)];
    await this.writeInto(outcomes, first);
    const failure = first.map((row) => outcomes.get(row)).find(stopsLoad);
    if (failure === undefined) return this.writeInto(outcomes, second);
    for (const row of second) outcomes.set(row, { kind: 'unsent', reason: failure.reason });
  }

  private async send(rows: readonly DocumentRow[]): Promise<Answer[] | 'too large'> {
    const forAll = (kind: 'unsent' | 'doubtful', reason: string, isBusy = false): Answer[] =>
      new Array<Answer>(rows.length).fill({ outcome: { kind, reason }, isBusy });
    try {
      const reply = await this.client.bulk(rows.map(encodeRow).join(''), this.options.pipeline);
      const { status, body } = reply;
      if (status === TOO_LARGE) return 'too large';
      if (status !== 200) return forAll(status < 500 ? 'unsent' : 'doubtful', describeReply(reply), status === BUSY);
      if (body?.items?.length !== rows.length) return forAll('doubtful', 'the reply is not that of a bulk request');
      return body.items.map(({ index, create = index }) => ({
        outcome: outcomeOf(create),
        isBusy: create.status === BUSY,
      }));
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      return forAll(error instanceof NoAnswer ? 'doubtful' : 'unsent', error.message);
    }
  }
}

interface Answer {
  readonly outcome: Outcome;
  readonly isBusy: boolean;
}

export function stopsLoad(
  outcome: Outcome | undefined,
): outcome is Outcome & { kind: 'unsent' | 'doubtful'; reason: string } {
  return outcome?.kind === 'unsent' || outcome?.kind === 'doubtful';
}

/** `create` suits data streams too. */
function encodeRow({ id, source }: DocumentRow): string {
  return `${id === undefined ? '{"create":{}}' : `{"index":{"_id":${JSON.stringify(id)}}}`}\n${source}\n`;
}

function outcomeOf({ status, result, error }: BulkItem): Outcome {
  if (error === undefined)
    return { kind: result === 'noop' ? 'dropped' : result === 'updated' ? 'replaced' : 'created' };
  const reason = describeError(error);
  if (status > 500) return { kind: 'doubtful', reason };
  const concernsIndex = INDEX_STATUSES.includes(status) || INDEX_ERRORS.includes(error.type ?? '');
  return { kind: concernsIndex ? 'unsent' : 'refused', reason };
}
