import { DataServiceDefinition, type ShardTarget } from '#proto/internal/data.js';
import { CopyState, type Node, type ShardCopy, type ShardGroup, type ShardId } from '#proto/internal/state.js';
import { groupOf, isActive, primaryOf } from '#shared/cluster/shards.js';
import { cancelled, illegalArgument, indexNotFound } from '#shared/errors/common.js';
import { asPleiadError, hasType, PleiadError } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { isTransportFailure } from '#shared/rpc/transport.js';
import { ReplyBudget } from '#shared/runtime/reply-budget.js';
import { backOffMs } from '../back-off.js';
import type { CoordinatorContext } from '../context.js';
import type { Preference } from './preference.js';

/** How long a shard is waited for that has no copy to read from, but should have one soon. */
const SHARD_WAIT_MS = 5000;

export type DataService = Service<typeof DataServiceDefinition>;

export type ShardAnswer<Value> = { readonly shard: ShardId; readonly node: Node; readonly value: Value };
/** `node` is the last that was tried, if there was any to try. */
export type ShardRefusal = { readonly shard: ShardId; readonly node: Node | undefined; readonly error: PleiadError };

/** Reads from one copy of a shard, or from the next if that one fails. */
export class ShardReader {
  private readonly turns = new WeakMap<ShardGroup, number>();

  constructor(
    private readonly context: CoordinatorContext,
    private readonly replyBytes: number,
  ) {}

  /** For what the shards give to one request. */
  newBudget(): ReplyBudget {
    return new ReplyBudget(this.replyBytes);
  }

  dataOn(node: Node): DataService {
    return this.context.transport.connect(DataServiceDefinition, node.transportAddress);
  }

  /** Never rejects. */
  async read<Value>(
    shard: ShardId,
    preference: Preference,
    call: Call | undefined,
    ask: (data: DataService, target: ShardTarget) => Promise<Value>,
  ): Promise<ShardAnswer<Value> | ShardRefusal> {
    const { runtime, view } = this.context;
    let deadlineMs: number | undefined;

    for (let round = 0; ; round++) {
      const { state } = view;
      const group = groupOf(state, shard);
      if (group === undefined) return { shard, node: undefined, error: indexNotFound(shard.index) };

      let refusal: ShardRefusal | undefined;
      for (const copy of this.copiesInOrder(group, shard, preference)) {
        const node = state.nodes.get(copy.nodeId);
        if (node === undefined) continue;
        if (call?.cancellation?.cancelled) return { shard, node, error: cancelled() };
        try {
          return { shard, node, value: await ask(this.dataOn(node), { shard, stateVersion: state.version }) };
        } catch (thrown) {
          refusal = { shard, node, error: asPleiadError(thrown) };
          if (isFaultOfRequest(refusal.error)) return refusal;
        }
      }

      deadlineMs ??= runtime.clock.elapsed() + Math.min(SHARD_WAIT_MS, call?.timeoutMs ?? Infinity);
      const remainingMs = deadlineMs - runtime.clock.elapsed();
      const mayChange = refusal === undefined ? isStarting(group) : isPassing(refusal.error, view.state !== state);
      if (!mayChange || remainingMs <= 0) return refusal ?? { shard, node: undefined, error: noCopy(shard) };
      await view.until((next) => next !== state, Math.min(remainingMs, backOffMs(round)));
    }
  }

  /** For a snapshot that one node holds. Never rejects. */
  async readOn<Value>(
    nodeId: string,
    shard: ShardId,
    ask: (data: DataService, target: ShardTarget) => Promise<Value>,
  ): Promise<ShardAnswer<Value> | ShardRefusal> {
    const { nodes, version } = this.context.view.state;
    const node = nodes.get(nodeId);
    if (node === undefined) {
      const reason = `No search context found: node [${nodeId}], which held it, has left the cluster`;
      return { shard, node, error: new PleiadError(404, 'search_context_missing_exception', reason) };
    }
    try {
      return { shard, node, value: await ask(this.dataOn(node), { shard, stateVersion: version }) };
    } catch (thrown) {
      return { shard, node, error: asPleiadError(thrown) };
    }
  }

  private copiesInOrder(group: ShardGroup, shard: ShardId, { nodeIds, isExclusive, seed }: Preference): ShardCopy[] {
    let copies = group.copies.filter(isActive);
    if (copies.length > 1) {
      const first = (seed === undefined ? this.takeTurn(group) : seed + shard.shard) % copies.length;
      copies = [...copies.slice(first), ...copies.slice(0, first)];
    }
    if (nodeIds === undefined) return copies;
    const preferred = copies.filter((copy) => nodeIds.has(copy.nodeId));
    return isExclusive ? preferred : [...preferred, ...copies.filter((copy) => !nodeIds.has(copy.nodeId))];
  }

  private takeTurn(group: ShardGroup): number {
    const turn = this.turns.get(group) ?? 0;
    this.turns.set(group, turn + 1);
    return turn;
  }
}

/** Throws if the preference allows only nodes that hold no copy. */
export function checkSatisfiable(preference: Preference, group: ShardGroup, { index, shard }: ShardId): void {
  if (!preference.isExclusive || group.copies.some((copy) => preference.nodeIds?.has(copy.nodeId))) return;
  throw illegalArgument(`no data nodes with criteria [${preference.text}] found for shard: [${index}][${shard}]`);
}

/** Every copy would say the same. */
function isFaultOfRequest({ status }: PleiadError): boolean {
  return status < 500 && status !== 429;
}

/** A node that does not answer is not waited for, but a newer state may name another. */
function isPassing(error: PleiadError, hasStateChanged: boolean): boolean {
  return hasType(error, 'shard_not_available_exception') || (hasStateChanged && isTransportFailure(error));
}

/** Whether the primary is being created or recovered, or is about to be. */
function isStarting(group: ShardGroup): boolean {
  const { state, unassigned } = primaryOf(group);
  if (state !== CopyState.UNASSIGNED) return state === CopyState.INITIALIZING;
  if (unassigned?.allocationStatus === 'deciders_no' || unassigned?.allocationStatus === 'no_valid_shard_copy') {
    return false;
  }
  return unassigned?.failedAttempts === 0;
}

function noCopy({ index, indexUuid, shard }: ShardId): PleiadError {
  const details = { index_uuid: indexUuid, shard: String(shard), index };
  return new PleiadError(503, 'no_shard_available_action_exception', `[${index}][${shard}] has no active copy`, {
    details,
  });
}
