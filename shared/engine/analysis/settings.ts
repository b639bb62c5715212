import { integerSetting, type Setting, type SettingValue } from '#shared/settings/setting.js';

/** The index's own analyzers and their parts. They are checked together, by `IndexAnalysis`. */
export const analysisSetting: Setting<SettingValue> = { key: 'index.analysis.', fallback: '', parse: (value) => value };

export const analysisLimits = {
  ngramDifferenceMax: integerSetting('index.max_ngram_diff', 1, 0),
  shingleDifferenceMax: integerSetting('index.max_shingle_diff', 3, 0),
};
