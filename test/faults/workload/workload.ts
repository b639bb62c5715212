import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../bench/random.js';
import { eventually } from '../../harness/eventually.js';
import type { HttpClient } from '../../harness/http-client.js';
import { awaitSettled, readCopies } from './copies.js';
import { Ledger, type Write } from './ledger.js';

const WRITERS = 3;
const KEYS_PER_WRITER = 150;
const WRITES_PER_BULK = 20;
/** Keeps an index small however long a fault lasts, and leaves the processors some time for it. */
const PAUSE_MS = 5;
const PROGRESS_TIMEOUT_MS = 60_000;
/** Marks the key of a document whose id the node makes up. */
const GENERATED = 'generated-';

/** Versions must go on counting after a delete, and one search must be able to return everything. */
export const AUDITABLE = { gc_deletes: '1h', max_result_window: 1_000_000 };

interface BulkReply {
  readonly items: Record<string, { readonly _version: number; readonly error?: object }>[];
}

/** Seeded bulks of all kinds of write into one index. No two writers share a key, so each key's order is known. */
export class Workload {
  /** Why writes went unacknowledged. */
  readonly failures: string[] = [];
  private readonly ledger = new Ledger();
  private readonly random: Random;
  private acknowledgedBulks = 0;
  private stamp = 0;
  private writers: Promise<void>[] = [];
  private isRunning = false;

  /** Creates the index, and waits until all of its copies have started. */
  static async create(http: HttpClient, index: string, settings: object = {}, seed = 1): Promise<Workload> {
    await http.ok('PUT', `/${index}`, { settings: { ...AUDITABLE, ...settings } });
    await awaitSettled(http, index);
    return new Workload(http, index, seed);
  }

  private constructor(
    private readonly http: HttpClient,
    readonly index: string,
    seed: number,
  ) {
    this.random = new Random(seed);
  }

  /** Starts the writers unless they are running, and resolves once that many more bulks have wholly succeeded. */
  async advance(bulks = 15): Promise<void> {
    const goal = this.acknowledgedBulks + bulks;
    if (!this.isRunning) {
      this.isRunning = true;
      this.writers = Array.from({ length: WRITERS }, (_, writer) => this.keepWriting(writer));
    }
    await eventually(() => {
      assert(this.acknowledgedBulks >= goal, `writes are stuck: ${this.failures.at(-1) ?? 'there is no answer'}`);
    }, PROGRESS_TIMEOUT_MS);
  }

  /** Resolves once no write is under way. */
  async pause(): Promise<void> {
    this.isRunning = false;
    await Promise.all(this.writers);
  }

  /** Pauses, waits for every copy to start, and lists the ways in which they break a promise or differ. */
  async audit(): Promise<string[]> {
    await this.pause();
    const [primaries, ...others] = await readCopies(this.http, this.index);
    for (const replicas of others) assert.deepEqual(replicas, primaries, 'replicas differ from their primaries');
    return this.ledger.faultsIn(primaries.map((hit) => ({ version: hit._version, source: hit._source })));
  }

  private async keepWriting(writer: number): Promise<void> {
    while (this.isRunning) {
      await this.send(Array.from({ length: WRITES_PER_BULK }, () => this.nextWrite(writer)));
      await sleep(PAUSE_MS);
    }
  }

  private nextWrite(writer: number): Write {
    const stamp = ++this.stamp;
    const kind = this.random.pick(['index', 'index', 'index', 'update', 'update', 'delete', 'generate'] as const);
    const key = kind === 'generate' ? GENERATED + stamp : `${writer}-${this.random.between(0, KEYS_PER_WRITER)}`;
    if (kind === 'delete') return { action: kind, key };
    if (kind === 'update') return { action: kind, key, source: { key, updated: stamp } };
    return { action: 'index', key, source: { key, indexed: stamp } };
  }

  private async send(writes: Write[]): Promise<void> {
    let reply: BulkReply;
    try {
      reply = await this.http.ok<BulkReply>('POST', `/${this.index}/_bulk`, writes.flatMap(linesOf));
    } catch (error) {
      this.failures.push(String(error));
      return writes.forEach((write) => this.ledger.unanswered(write));
    }
    const results = writes.map((write, i) => ({ write, ...reply.items[i][write.action] }));
    for (const { write, error, _version } of results) {
      if (error === undefined) this.ledger.acknowledged(write, _version);
      else this.ledger.unanswered(write);
    }
    const failed = results.find(({ error }) => error !== undefined);
    if (failed === undefined) this.acknowledgedBulks++;
    else this.failures.push(JSON.stringify(failed.error));
  }
}

function linesOf(write: Write): object[] {
  const action = { [write.action]: write.key.startsWith(GENERATED) ? {} : { _id: write.key } };
  if (write.action === 'delete') return [action];
  return [action, write.action === 'update' ? { doc: write.source, doc_as_upsert: true } : write.source];
}
