// Writes that leave a trace by which a loss, or a second application, can be told afterwards.
import assert from 'node:assert';
import {
  Action,
  BulkRequest,
  DocumentServiceDefinition,
  RefreshPolicy,
  WriteItem,
  type WriteItemResult,
} from '#proto/v1/documents.js';
import type { Cluster } from './cluster.js';

export const INDEX = 'history';
export const MAPPINGS = { properties: { token: { type: 'long' }, marks: { type: 'object', enabled: false } } };

const TALLIES = ['tally-a', 'tally-b'];
const WRITE_TIMEOUT_MS = 8000;

export interface FoundDocument {
  readonly id: string;
  readonly version: number;
  readonly source: { readonly token?: number; readonly marks?: Record<string, number> };
}

interface Write {
  readonly item: WriteItem;
  acknowledged(result: WriteItemResult): void;
}

/** Keeps count of what clients sent and what they were promised. */
export class Workload {
  private tokens = 0;
  /** The id under which each token was acknowledged. */
  private readonly inserted = new Map<number, string>();
  /** The tokens that were added to each tally, by acknowledged updates. */
  private readonly marked = new Map(TALLIES.map((id): [string, number[]] => [id, []]));
  /** Documents that someone has tried to delete, and whether that was acknowledged. */
  private readonly deleted = new Map<string, boolean>();

  constructor(private readonly cluster: Cluster) {}

  get acknowledgedCount(): number {
    return this.inserted.size + [...this.marked.values()].flat().length;
  }

  /** Requests do not wait for each other, so a node that hangs stops no one else's. Resolves when all have ended. */
  async writeUntil(endMs: number): Promise<void> {
    const { scheduler } = this.cluster;
    const requests: Promise<unknown>[] = [];
    while (scheduler.nowMs < endMs) {
      requests.push(this.send().catch(() => {}));
      await scheduler.sleep(scheduler.random.exponential(scheduler.chance(0.6) ? 3 : 300));
    }
    await Promise.all(requests);
  }

  /** Resolves to whether every item succeeded. */
  async send(): Promise<boolean> {
    const { scheduler, machines, tell } = this.cluster;
    const { random } = scheduler;
    const writes = Array.from({ length: random.between(1, 4) }, () =>
      random.pick([this.insert, this.insert, this.mark, this.remove]).call(this),
    );
    const refresh = scheduler.chance(0.1)
      ? random.pick([RefreshPolicy.IMMEDIATE, RefreshPolicy.WAIT_FOR])
      : RefreshPolicy.UNSPECIFIED;
    const request = {
      ...BulkRequest.create({ refresh, timeoutMs: WRITE_TIMEOUT_MS }),
      items: writes.map(({ item }) => item),
    };
    const { items } = await random
      .pick(machines)
      .ask(DocumentServiceDefinition, (documents) => documents.bulk(request));
    items.forEach((result, i) => {
      if (result.failure === undefined) writes[i].acknowledged(result);
      else if (result.failure.status !== 503)
        this.cluster.failed(new Error(`a write was refused: ${result.failure.reason}`));
    });
    tell?.(
      `answered ${items.map(({ id, failure, seqNo, primaryTerm }) => `${id} ${failure?.type ?? `${primaryTerm}/${seqNo}`}`).join(', ')}`,
    );
    return items.every(({ failure }) => failure === undefined);
  }

  verify(documents: readonly FoundDocument[]): void {
    const byId = new Map(documents.map((document) => [document.id, document]));
    assert.equal(byId.size, documents.length, 'an id has two documents');
    const tokens = documents.flatMap(({ source }) => source.token ?? []);
    assert.equal(new Set(tokens).size, tokens.length, 'an insert was applied twice');
    for (const [token, id] of this.inserted) {
      if (this.deleted.get(id)) assert(!byId.has(id), `the acknowledged delete of [${id}] was lost`);
      if (!this.deleted.has(id))
        assert.equal(byId.get(id)?.source.token, token, `the acknowledged insert of [${id}] was lost`);
      assert.equal(byId.get(id)?.version ?? 1, 1, `the insert of [${id}] was applied twice`);
    }
    for (const [id, acknowledged] of this.marked) {
      const marks = byId.get(id)?.source.marks ?? {};
      for (const token of acknowledged)
        assert(token in marks, `the acknowledged update [${token}] of [${id}] was lost`);
      assert.equal(byId.get(id)?.version ?? 0, Object.keys(marks).length, `an update of [${id}] was applied twice`);
    }
  }

  /** Under a generated id or one of its own, and now and then with a field that has to be mapped first. */
  private insert(): Write {
    const { scheduler } = this.cluster;
    const token = this.tokens++;
    const source = scheduler.chance(0.02) ? { token, [`field${token}`]: 1 } : { token };
    const id = scheduler.chance(0.5) ? `own-${token}` : undefined;
    return { item: itemOf(Action.INDEX, id, source), acknowledged: (result) => this.inserted.set(token, result.id) };
  }

  /** Each update adds one mark and one to the version, so the two stay equal unless one is applied twice. */
  private mark(): Write {
    const token = this.tokens++;
    const id = this.cluster.scheduler.random.pick(TALLIES);
    const update = { docAsUpsert: true, detectNoop: false, returnSource: undefined };
    return {
      item: { ...itemOf(Action.UPDATE, id, { marks: { [token]: 1 } }), update },
      acknowledged: () => this.marked.get(id)?.push(token),
    };
  }

  private remove(): Write {
    const id = this.cluster.scheduler.random.pick([...this.inserted.values()]);
    if (id === undefined || this.deleted.has(id)) return this.insert();
    this.deleted.set(id, false);
    return { item: itemOf(Action.DELETE, id, undefined), acknowledged: () => this.deleted.set(id, true) };
  }
}

function itemOf(action: Action, id: string | undefined, source: object | undefined): WriteItem {
  return WriteItem.create({ action, index: INDEX, id, source: Buffer.from(JSON.stringify(source) ?? '') });
}
