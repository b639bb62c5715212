import { booleanSetting, durationSetting, integerSetting, textSetting } from './setting.js';

export const lifecycleSettings = {
  policy: textSetting('index.lifecycle.name', ''),
  rolloverAlias: textSetting('index.lifecycle.rollover_alias', ''),
  indexingComplete: booleanSetting('index.lifecycle.indexing_complete', false),
  originationDateMs: integerSetting('index.lifecycle.origination_date', -1, -1, Number.MAX_SAFE_INTEGER),
  parseOriginationDate: booleanSetting('index.lifecycle.parse_origination_date', false),
};

export const lifecycleClusterSettings = {
  pollIntervalMs: durationSetting('indices.lifecycle.poll_interval', '10m', 100),
  rollsOverOnlyWithDocuments: booleanSetting('indices.lifecycle.rollover.only_if_has_documents', true),
};
