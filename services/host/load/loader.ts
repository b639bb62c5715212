// One batch is under way while the next is read. So rows arrive in order, and a load that stops can say where.
import { type BatchWriter, type Outcome, stopsLoad } from './batch-writer.js';
import { describePlace, type DocumentRow, LoadError, type Note, type Row } from './row.js';

const BATCH_ROWS_MAX = 5000;
const BATCH_LENGTH_MAX = 4 * 1024 * 1024;

export class Loader {
  readonly counts: Record<Outcome['kind'], number> = {
    created: 0,
    replaced: 0,
    dropped: 0,
    refused: 0,
    unsent: 0,
    doubtful: 0,
  };
  /** The rows from the start of the file that were skipped, or whose fate has been told. */
  passed = 0;
  lastPassed: Row | undefined;

  constructor(
    private readonly writer: BatchWriter,
    private readonly report: Note,
    private readonly signal: AbortSignal,
  ) {}

  /** If the file turns out to be broken, the batch that was being read is not sent. */
  async load(rows: AsyncIterable<Row>, skip: number): Promise<void> {
    const batches = this.batchesOf(rows, skip);
    for (let next = await batches.next(); !next.done;) {
      this.signal.throwIfAborted();
      const reading = batches.next();
      // Its failure is met below, once this batch is accounted for.
      reading.catch(() => {});
      await this.write(next.value);
      next = await reading;
    }
  }

  private async *batchesOf(rows: AsyncIterable<Row>, skip: number): AsyncGenerator<Row[]> {
    let batch: Row[] = [];
    let length = 0;
    let skipped = 0;
    for await (const row of rows) {
      if (skipped < skip) {
        skipped++;
        this.pass(row);
        continue;
      }
      batch.push(row);
      length += 'source' in row ? row.source.length : row.refusal.length;
      if (batch.length < BATCH_ROWS_MAX && length < BATCH_LENGTH_MAX) continue;
      yield batch;
      batch = [];
      length = 0;
    }
    if (batch.length > 0) yield batch;
  }

  private async write(batch: readonly Row[]): Promise<void> {
    const written = await this.writer.write(batch.filter((row): row is DocumentRow => 'source' in row));
    const outcomes = batch.map((row): Outcome =>
      'source' in row ? written.get(row)! : { kind: 'refused', reason: row.refusal },
    );
    const failure = outcomes.find(stopsLoad);
    // The rows after the last that may have been written are left for another run.
    const end = failure === undefined ? batch.length : outcomes.findLastIndex(mayBeWritten) + 1;
    const doubtful: Row[] = [];
    batch.slice(0, end).forEach((row, slot) => {
      const outcome = outcomes[slot];
      this.counts[outcome.kind]++;
      this.pass(row);
      if (outcome.kind === 'doubtful') doubtful.push(row);
      else if ('reason' in outcome) this.report(`${describePlace(row)}: ${outcome.reason}`);
    });
    if (doubtful.length > 0) {
      const span = `from ${describePlace(doubtful[0])} to ${describePlace(doubtful[doubtful.length - 1])}`;
      this.report(`${doubtful.length} of the rows ${span} may or may not have been loaded`);
    }
    if (failure !== undefined) throw new LoadError(failure.reason);
  }

  private pass(row: Row): void {
    this.passed++;
    this.lastPassed = row;
  }
}

function mayBeWritten({ kind }: Outcome): boolean {
  return kind !== 'refused' && kind !== 'unsent';
}
