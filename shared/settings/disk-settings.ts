// The cluster settings that say how full a data node's disk may get.
import { illegalArgument } from '../errors/common.js';
import {
  booleanSetting,
  bytesSetting,
  durationSetting,
  scalarSetting,
  type Setting,
  type Settings,
} from './setting.js';
import { parseBytes } from './units.js';

export type WatermarkName = 'low' | 'high' | 'floodStage';
type Watermark = { readonly usedFraction: number } | { readonly freeBytes: number };

const PREFIX = 'cluster.routing.allocation.disk';

export const diskSettings = {
  enabled: booleanSetting(`${PREFIX}.threshold_enabled`, true),
  pollIntervalMs: durationSetting('cluster.info.update.interval', '30s', 1000),
  low: watermarkSetting(`${PREFIX}.watermark.low`, '85%'),
  high: watermarkSetting(`${PREFIX}.watermark.high`, '90%'),
  floodStage: watermarkSetting(`${PREFIX}.watermark.flood_stage`, '95%'),
  lowHeadroom: bytesSetting(`${PREFIX}.watermark.low.max_headroom`, '200gb'),
  highHeadroom: bytesSetting(`${PREFIX}.watermark.high.max_headroom`, '150gb'),
  floodStageHeadroom: bytesSetting(`${PREFIX}.watermark.flood_stage.max_headroom`, '100gb'),
};

const HEADROOMS = {
  low: diskSettings.lowHeadroom,
  high: diskSettings.highHeadroom,
  floodStage: diskSettings.floodStageHeadroom,
};

/** How much of a disk a watermark keeps free. The default headroom caps only the default percentage. */
export function requiredFreeBytes(settings: Settings, name: WatermarkName, totalBytes: number): number {
  const watermark = settings.get(diskSettings[name]);
  if ('freeBytes' in watermark) return watermark.freeBytes;
  const shareBytes = Math.round(totalBytes * (1 - watermark.usedFraction));
  const headroomBytes = settings.get(HEADROOMS[name]);
  const capped = settings.values.has(HEADROOMS[name].key) || !settings.values.has(diskSettings[name].key);
  return capped && headroomBytes >= 0 ? Math.min(shareBytes, headroomBytes) : shareBytes;
}

/** A filling disk must meet low, high and flood stage in that order. */
export function validateWatermarks(settings: Settings): void {
  const { low, high, floodStage } = diskSettings;
  for (const pair of [
    [low, high],
    [high, floodStage],
  ]) {
    const [first, second] = pair.map((setting) => settings.get(setting));
    const [a, b] = pair.map(({ key, fallback }) => `[${key}=${String(settings.values.get(key) ?? fallback)}]`);
    if ('freeBytes' in first !== 'freeBytes' in second) {
      throw illegalArgument(`disk watermarks must be all percentages or all sizes, unlike ${a} and ${b}`);
    }
    if (fullness(first) > fullness(second)) throw illegalArgument(`disk watermark ${a} must be reached before ${b}`);
  }
}

function fullness(watermark: Watermark): number {
  return 'freeBytes' in watermark ? -watermark.freeBytes : watermark.usedFraction;
}

/** `85%` and `0.85` are how much may be used; `10gb` is how much must stay free. */
function watermarkSetting(key: string, fallback: string): Setting<Watermark> {
  return scalarSetting(key, fallback, (text): Watermark => {
    const [, amount, percent] = /^(-?\d*\.?\d+)(%?)$/.exec(text) ?? [];
    if (amount === undefined) return { freeBytes: parseBytes(text, key) };
    const usedFraction = Number(amount) / (percent === '' ? 1 : 100);
    if (usedFraction >= 0 && usedFraction <= 1) return { usedFraction };
    throw illegalArgument(`setting [${key}] must be between 0% and 100%, or a size with a unit: [${text}]`);
  });
}
