import { listSetting } from './setting.js';

/** The `host:port` patterns that a reindex may read from: under OpenSearch's name, and under Elasticsearch's. */
export const reindexSettings = {
  allowlist: listSetting('reindex.remote.allowlist'),
  whitelist: listSetting('reindex.remote.whitelist'),
};
