import { durationSetting, integerSetting } from './setting.js';

/** Node settings of the ingest role. */
export const ingestSettings = {
  /** Zero is one for each core, up to eight. */
  threads: integerSetting('thread_pool.ingest.size', 0, 0, 16),
  searchMsMax: durationSetting('ingest.grok.watchdog.max_execution_time', '1s', 10),
};
