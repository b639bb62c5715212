import { integerSetting } from './setting.js';

export const searchSettings = {
  /** Of all the aggregations in one reply. */
  bucketsMax: integerSetting('search.max_buckets', 65_535, 0),
};
