// What the cluster state says about an index's lifecycle.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { PleiadError } from '../errors/error.js';
import { identitySettings } from '../settings/index-settings.js';
import { lifecycleSettings } from '../settings/lifecycle-settings.js';
import { indexSettings } from './state.js';

const DATED_NAME = /-(\d{4})\.(\d\d)\.(\d\d)(?:-\d+)?$/;

/** Empty if the index is not managed. */
export function policyNameOf(index: IndexState): string {
  return indexSettings(index).get(lifecycleSettings.policy);
}

export function indicesWithPolicy(state: ClusterState, name: string): IndexState[] {
  return [...state.indices.values()].filter((index) => policyNameOf(index) === name);
}

export function createdAtMs(index: IndexState): number {
  return indexSettings(index).get(identitySettings.creationDateMs);
}

/** The moment that `min_age` counts from. */
export function agedFromMs(index: IndexState): number {
  const settings = indexSettings(index);
  const givenMs = settings.get(lifecycleSettings.originationDateMs);
  if (givenMs >= 0) return givenMs;
  const namedMs = settings.get(lifecycleSettings.parseOriginationDate) ? dateInNameMs(index.name) : undefined;
  return namedMs ?? index.lifecycle?.agedFromMs ?? createdAtMs(index);
}

/** The date in a name such as `logs-2024.10.31-000002`. */
export function dateInNameMs(name: string): number | undefined {
  const [, year, month, day] = DATED_NAME.exec(name) ?? [];
  const date = new Date(`${year}-${month}-${day}`);
  return date.getUTCDate() === Number(day) ? date.getTime() : undefined;
}

export function policyNotFound(name: string): PleiadError {
  return new PleiadError(404, 'resource_not_found_exception', `Lifecycle policy not found: ${name}`);
}
