import { choiceSetting, durationSetting, integerSetting, booleanSetting, type Setting } from './setting.js';

/** The gravest first. */
export const SLOW_LOG_LEVELS = ['warn', 'info', 'debug', 'trace'] as const;
export type SlowLogLevel = (typeof SLOW_LOG_LEVELS)[number];

export interface SlowLogThresholds {
  /** In the order of the levels. Negative is off. */
  readonly limitsMs: readonly Setting<number>[];
  /** The slightest level that is written. */
  readonly level: Setting<SlowLogLevel>;
}

const searchLevel = choiceSetting('index.search.slowlog.level', 'trace', SLOW_LOG_LEVELS);
const indexingLevel = choiceSetting('index.indexing.slowlog.level', 'trace', SLOW_LOG_LEVELS);

export const slowLogThresholds = {
  query: thresholds('index.search.slowlog.threshold.query', searchLevel),
  fetch: thresholds('index.search.slowlog.threshold.fetch', searchLevel),
  index: thresholds('index.indexing.slowlog.threshold.index', indexingLevel),
};

export const slowLogSourceSettings = {
  length: lengthSetting('index.indexing.slowlog.source', 1000),
  reformat: booleanSetting('index.indexing.slowlog.reformat', true),
};

export const slowLogSettings: readonly Setting<unknown>[] = [
  searchLevel,
  indexingLevel,
  ...Object.values(slowLogThresholds).flatMap(({ limitsMs }) => limitsMs),
  ...Object.values(slowLogSourceSettings),
];

function thresholds(prefix: string, level: Setting<SlowLogLevel>): SlowLogThresholds {
  return { limitsMs: SLOW_LOG_LEVELS.map((name) => durationSetting(`${prefix}.${name}`, '-1')), level };
}

/** A number of characters, `true` for all or `false` for none. */
function lengthSetting(key: string, fallback: number): Setting<number> {
  const count = integerSetting(key, fallback, 0);
  return { ...count, parse: (value) => (value === 'true' ? Infinity : value === 'false' ? 0 : count.parse(value)) };
}
