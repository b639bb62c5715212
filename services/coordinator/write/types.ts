// Keeps a write by a second mapping type from replacing the documents of the first.
import { IndexSelector } from '#proto/v1/common.js';
import { Action } from '#proto/v1/documents.js';
import { answersTo, isNamedType, secondType } from '#shared/cluster/mapping-types.js';
import { toFailure } from '#shared/errors/error.js';
import { commit } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import type { Bulk } from './bulk.js';
import { destinationOf } from './destination.js';

/** Gives each index that has no type the first that is written to it, and fails the items of any other. */
export async function enforceTypes(bulk: Bulk, context: CoordinatorContext, timeoutMs: number): Promise<void> {
  for (const { name, type, slots, writes } of typedGroups(bulk)) {
    try {
      const { index } = destinationOf(context.view.state, name);
      if (!answersTo(index, type)) throw secondType(index, type);
      if (index.type === undefined && writes) await claimType(context, index.name, type, timeoutMs);
    } catch (error) {
      const failure = toFailure(error);
      for (const slot of slots) bulk.fail(slot, failure);
    }
  }
}

/** The items that name one index and one type. */
interface TypedGroup {
  readonly name: string;
  readonly type: string;
  readonly slots: number[];
  /** False if all are deletes. */
  writes: boolean;
}

function typedGroups(bulk: Bulk): Iterable<TypedGroup> {
  const groups = new Map<string, TypedGroup>();
  let group: TypedGroup | undefined;
  bulk.forEachPending(({ action, index: name, type }, slot) => {
    if (!isNamedType(type)) return;
    if (group?.name !== name || group.type !== type) {
      const key = JSON.stringify([name, type]);
      group = groups.get(key) ?? { name, type, slots: [], writes: false };
      groups.set(key, group);
    }
    group.slots.push(slot);
    group.writes ||= action !== Action.DELETE;
  });
  return groups.values();
}

/** The leader decides between writers that race, and refuses the loser. */
async function claimType(context: CoordinatorContext, index: string, type: string, timeoutMs: number): Promise<void> {
  const request = { indices: IndexSelector.create({ expressions: [index] }), mapping: '{}', type, timeouts: undefined };
  await commit(context, { masterTimeoutMs: timeoutMs }, (master) => master.putMapping(request));
}
