import type { SnapshotOrigin } from '#proto/internal/snapshot_jobs.js';
import { type IndexState, RecoverySource } from '#proto/internal/state.js';
import type { RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import { indexSettings } from '#shared/cluster/state.js';
import { analysisOf } from '#shared/engine/analysis/index-analysis.js';
import { indexSortSettings } from '#shared/engine/merge/index-sort.js';
import { restoreError } from '#shared/repository/errors.js';
import {
  identitySettings,
  indexSettingsRegistry,
  layoutSettings,
  replicaSettings,
} from '#shared/settings/index-settings.js';
import { lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { groupFromOrigin, newGroup } from '../allocation/transitions.js';
import { checkWaitForActiveShards, readIndexSettings } from '../metadata/index-settings.js';
import { initialMapping } from '../metadata/mappings.js';

/** They describe the index, or how its documents lie in the segments. */
const UNCHANGEABLE = [identitySettings, layoutSettings, indexSortSettings].flatMap(Object.values).map(({ key }) => key);

export interface Restoration {
  readonly name: string;
  readonly uuid: string;
  readonly origin: SnapshotOrigin;
  readonly nowMs: number;
}

/** A manifest's index as a new one, without aliases. A shard that has no commit starts empty. */
export function restoredIndex(
  stored: IndexState,
  request: RestoreSnapshotRequest,
  { name, uuid, origin, nowMs }: Restoration,
): IndexState {
  const settings = restoredSettings(stored, request, uuid);
  analysisOf(settings).validate();
  checkWaitForActiveShards(settings, settings.get(replicaSettings.waitForActiveShards));
  // The mapping may name an analyzer that the request has taken away.
  if (request.indexSettings !== '' || request.ignoreIndexSettings.length > 0)
    initialMapping(name, stored.mapping, settings);
  const shards = stored.shards.map(({ primaryTerm }, shard) => {
    const empty = newGroup(settings.get(replicaSettings.replicas), nowMs, 'NEW_INDEX_RESTORED');
    return origin.commits[shard] === '' ? empty : groupFromOrigin(empty, RecoverySource.SNAPSHOT, primaryTerm);
  });
  const fresh = { name, uuid, settings: settings.encode(), shards, aliases: new Map(), closed: false };
  // An index that is restored without its policy starts the next one afresh.
  const lifecycle = settings.get(lifecycleSettings.policy) === '' ? undefined : stored.lifecycle;
  return { ...stored, ...fresh, lifecycle, origin: { resize: undefined, snapshot: origin } };
}

function restoredSettings(stored: IndexState, request: RestoreSnapshotRequest, uuid: string): Settings {
  const changes = readIndexSettings(request.indexSettings);
  const refuse = (verb: string, keys: Iterable<string>): void => {
    const key = [...keys].find((each) => UNCHANGEABLE.includes(each));
    if (key !== undefined)
      throw restoreError(request.repository, request.snapshot, `cannot ${verb} setting [${key}] on restore`);
  };
  refuse('modify', changes.keys());
  refuse('remove', request.ignoreIndexSettings);

  const ignored = request.ignoreIndexSettings.map(wildcardMatcher);
  const kept = [...indexSettings(stored).values].filter(
    ([key]) => UNCHANGEABLE.includes(key) || !ignored.some((fits) => fits(key)),
  );
  const changed = indexSettingsRegistry.apply(
    new Settings(new Map(kept).set(identitySettings.uuid.key, uuid)),
    changes,
  );
  // Clients expect to find the number of replicas, even if it is the default.
  const { replicas } = replicaSettings;
  return indexSettingsRegistry.apply(changed, new Map([[replicas.key, String(changed.get(replicas))]]));
}
