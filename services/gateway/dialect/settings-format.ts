import { nest } from '#shared/settings/flatten.js';
import type { SettingValue } from '#shared/settings/setting.js';
import type { Params } from '../route.js';

export type SettingsFormat = (values: ReadonlyMap<string, SettingValue | null>) => object;

/** Reads `?flat_settings`. */
export function readSettingsFormat(params: Params): SettingsFormat {
  return params.boolean('flat_settings') ? (values) => Object.fromEntries(values) : nest;
}
