import type { IndexState } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import { type RolloverRequest, RolloverResponse } from '#proto/v1/indices.js';
import { type Condition, type Growth, isDue, readConditions } from '#shared/cluster/rollover-conditions.js';
import { writeIndexToRoll } from '#shared/cluster/rollover-target.js';
import { indexSettings } from '#shared/cluster/state.js';
import { identitySettings, parseActiveShards } from '#shared/settings/index-settings.js';
import { askLeader, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { awaitShards } from './create.js';
import { gatherStats } from './stats.js';

/** Checks the conditions on the write index. The leader then replaces that index, unless another request has. */
export async function rollOver(context: CoordinatorContext, request: RolloverRequest): Promise<RolloverResponse> {
  const { target, timeouts, waitForActiveShards } = request;
  const masterTimeoutMs = timeouts?.masterTimeoutMs;
  const conditions = readConditions(request.conditions);
  const wanted = waitForActiveShards === undefined ? undefined : parseActiveShards(waitForActiveShards);
  const old = writeIndexToRoll(await freshState(context, { local: false, masterTimeoutMs }), target);
  if (request.oldIndex !== undefined && request.oldIndex !== old.name) {
    return RolloverResponse.create({ oldIndex: request.oldIndex, newIndex: old.name });
  }

  const growth = await measure(context, old, conditions);
  const met = conditions.filter((condition) => condition.isMet(growth));
  const command = {
    request,
    oldIndex: old.name,
    oldIndexUuid: old.uuid,
    newIndexUuid: context.runtime.random.uuid(),
    isDue: isDue(conditions, met),
    metConditions: new Map(met.map(({ name, text }) => [name, text])),
  };
  const { newIndex, committed } = await askLeader(context, masterTimeoutMs, (master) => master.rollover(command));
  if (committed !== undefined) await context.view.catchUp(committed.version);
  return {
    oldIndex: old.name,
    newIndex,
    rolledOver: committed !== undefined,
    conditions: new Map(conditions.map((condition) => [condition.name, met.includes(condition)])),
    acknowledged: committed?.acknowledged ?? false,
    shardsAcknowledged: committed !== undefined && (await awaitShards(context.view, newIndex, wanted, timeouts)),
  };
}

async function measure(context: CoordinatorContext, index: IndexState, conditions: Condition[]): Promise<Growth> {
  // The index was dated by the leader's clock, which may be ahead of this one.
  const ageMs = Math.max(0, context.runtime.clock.now() - indexSettings(index).get(identitySettings.creationDateMs));
  if (!conditions.some(({ needsStats }) => needsStats)) return { ageMs, primaries: [] };
  const { shards } = await gatherStats(context, { indices: IndexSelector.create({ expressions: [index.name] }) });
  return { ageMs, primaries: shards.filter(({ primary }) => primary) };
}
