import { booleanSetting, durationSetting, integerSetting } from './setting.js';

export const searchSettings = {
  allowsExpensiveQueries: booleanSetting('search.allow_expensive_queries', true),
  /** Of all the aggregations in one reply. */
  bucketsMax: integerSetting('search.max_buckets', 65_535, 0),
  /** Of a point in time that is opened without one. */
  defaultKeepAliveMs: durationSetting('search.default_keep_alive', '5m', 1),
  keepAliveMsMax: durationSetting('search.max_keep_alive', '24h', 1),
  /** On one data node, each counted once for each of its shards there. */
  scrollsMax: integerSetting('search.max_open_scroll_context', 500, 0),
  pointsInTimeMax: integerSetting('search.max_open_pit_context', 500, 0),
};
