import type { ClusterState } from '#proto/internal/state.js';
import { PutIndexSettingsRequest } from '#proto/v1/indices.js';
import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { putIndexSettings } from '../../metadata/index-settings.js';
import type { Subject } from '../action.js';

/** As if a user had asked, so blocks and limits hold. */
export function changeSettings({ state, index }: Pick<Subject, 'state' | 'index'>, settings: JsonObject): ClusterState {
  const request = { indices: { expressions: [index.name] }, settings: JSON.stringify(settings) };
  return putIndexSettings(state, PutIndexSettingsRequest.create(request));
}

export function readAtLeast(options: ObjectReader, key: string, min: number): number | undefined {
  const value = options.integer(key);
  if (value === undefined || (value >= min && value < 2 ** 31)) return value;
  throw options.error(`[${key}] must be an integer of at least ${min}: [${value}]`);
}
