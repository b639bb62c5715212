// The index settings that a shard's engine obeys. Each can be changed on a live index.
import {
  booleanSetting,
  bytesSetting,
  choiceSetting,
  durationSetting,
  integerSetting,
  listSetting,
} from './setting.js';

export const shardSettings = {
  refreshIntervalMs: durationSetting('index.refresh_interval', '1s'),
  refreshListenersMax: integerSetting('index.max_refresh_listeners', 1000, 0),
  durability: choiceSetting('index.translog.durability', 'request', ['request', 'async']),
  syncIntervalMs: durationSetting('index.translog.sync_interval', '5s', 100),
  flushThresholdBytes: bytesSetting('index.translog.flush_threshold_size', '512mb'),
  mergeThreadsMax: integerSetting('index.merge.scheduler.max_thread_count', 1, 1),
  mergesMax: integerSetting('index.merge.scheduler.max_merge_count', 2 ** 31 - 1, 1),
  tombstoneLifeMs: durationSetting('index.gc_deletes', '60s'),
  resultWindowMax: integerSetting('index.max_result_window', 10_000, 1),
  rescoreWindowMax: integerSetting('index.max_rescore_window', 10_000, 1),
  slicesMax: integerSetting('index.max_slices_per_scroll', 1024, 1),
  cachesRequests: booleanSetting('index.requests.cache.enable', true),
  innerResultWindowMax: integerSetting('index.max_inner_result_window', 100, 1),
  regexpLengthMax: integerSetting('index.max_regex_length', 1000, 1),
  defaultFields: listSetting('index.query.default_field', ['*']),
  isQueryStringLenient: booleanSetting('index.query_string.lenient', false),
  docvalueFieldsMax: integerSetting('index.max_docvalue_fields_search', 100, 0),
  highlightedLengthMax: integerSetting('index.highlight.max_analyzed_offset', 1_000_000, 1),
  scriptFieldsMax: integerSetting('index.max_script_fields', 32, 0),
  termsCountMax: integerSetting('index.max_terms_count', 65_536, 1),
};
