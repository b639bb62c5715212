import type { RolloverInfo } from '#proto/internal/state.js';
import { RolloverRequest } from '#proto/v1/indices.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import { readConditions } from '#shared/cluster/rollover-conditions.js';
import { writeIndexToRoll } from '#shared/cluster/rollover-target.js';
import { clusterSettings, indexSettings } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { lifecycleClusterSettings, lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import type { Action, Step, Subject } from '../action.js';
import { changeSettings } from './settings.js';

const { rolloverAlias, indexingComplete } = lifecycleSettings;

type Conditions = Map<string, string>;

export const rollover: Action = {
  name: 'rollover',
  phases: ['hot'],
  steps(options) {
    const conditions: Conditions = new Map();
    for (const name of options.remainingKeys()) {
      const threshold = options.string(name);
      if (threshold !== undefined) conditions.set(name, threshold);
    }
    if (readConditions(conditions).length === 0) throw options.error('needs at least one max_* condition');
    return [rollOverWhen(conditions), noteRollover];
  },
};

/** The request names the index to roll over from, so however often it is sent, one new index comes of it. */
function rollOverWhen(conditions: Conditions): Step {
  return {
    name: 'check-rollover-ready',
    async perform(subject, indices) {
      if (!takesWrites(subject)) return {};
      const request = RolloverRequest.create({
        target: targetOf(subject),
        oldIndex: subject.index.name,
        conditions: withoutEmptyRollovers(subject, conditions),
        waitForActiveShards: '0',
      });
      return (await indices.rollover(request)).rolledOver ? {} : undefined;
    },
  };
}

const noteRollover: Step = {
  name: 'set-indexing-complete',
  apply: (subject) => ({
    state: changeSettings(subject, { [indexingComplete.key]: true }),
    noted: { agedFromMs: rolloverOf(subject)?.timeMs ?? subject.progress.agedFromMs },
  }),
};

/** False once it has been rolled over, by anyone. Throws if it is set up so that it never could be. */
function takesWrites(subject: Subject): boolean {
  const { state, index } = subject;
  const stream = dataStreamOf(state, index.name);
  if (stream !== undefined) return stream.writeIndex?.name === index.name;
  if (rolloverOf(subject) !== undefined) return false;

  const alias = targetOf(subject);
  const isWriteIndex = index.aliases.has(alias) && writeIndexToRoll(state, alias).name === index.name;
  const isComplete = indexSettings(index).get(indexingComplete);
  if (isWriteIndex !== isComplete) return isWriteIndex;
  throw illegalArgument(misconfiguration(subject, alias, isWriteIndex));
}

function misconfiguration({ index }: Subject, alias: string, isWriteIndex: boolean): string {
  if (isWriteIndex)
    return `index [${index.name}] has [${indexingComplete.key}], but still takes the writes of [${alias}]`;
  if (alias === '') return `setting [${rolloverAlias.key}] for index [${index.name}] is empty or not defined`;
  if (!index.aliases.has(alias)) return `${rolloverAlias.key} [${alias}] does not point to index [${index.name}]`;
  return `index [${index.name}] is not the write index for alias [${alias}]`;
}

function targetOf({ state, index }: Subject): string {
  return dataStreamOf(state, index.name)?.name ?? indexSettings(index).get(rolloverAlias);
}

function rolloverOf(subject: Subject): RolloverInfo | undefined {
  return subject.index.rollovers.get(targetOf(subject));
}

function withoutEmptyRollovers({ state }: Subject, conditions: Conditions): Conditions {
  const isOverridden = conditions.has('min_docs') || conditions.has('min_primary_shard_docs');
  const needsDocuments = clusterSettings(state).get(lifecycleClusterSettings.rollsOverOnlyWithDocuments);
  return needsDocuments && !isOverridden ? new Map(conditions).set('min_docs', '1') : conditions;
}
