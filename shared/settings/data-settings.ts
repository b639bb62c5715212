import { bytesSetting, durationSetting, integerSetting } from './setting.js';

/** Node settings of the data role. */
export const dataSettings = {
  ballastBytes: bytesSetting('node.ballast.size', '32mb'),
  /** Zero is as many as the node's cores and memory allow. */
  searchThreads: integerSetting('thread_pool.search.size', 0, 0, 16),
  searchMsMax: durationSetting('thread_pool.search.max_execution_time', '5m', 1),
  writeThreads: integerSetting('thread_pool.write.size', 0, 0, 16),
};

/** A cluster setting: how fast one node sends segments to recovering copies. Zero is no limit. */
export const recoveryBytesPerSecond = bytesSetting('indices.recovery.max_bytes_per_sec', '40mb');
