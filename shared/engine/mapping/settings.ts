import { booleanSetting, integerSetting } from '#shared/settings/setting.js';

/** The index settings that mapping and analysis read. */
export const mappingSettings = {
  fieldsMax: integerSetting('index.mapping.total_fields.limit', 1000, 0),
  depthMax: integerSetting('index.mapping.depth.limit', 20, 1),
  nestedFieldsMax: integerSetting('index.mapping.nested_fields.limit', 50, 0),
  nestedObjectsMax: integerSetting('index.mapping.nested_objects.limit', 10_000, 0),
  nameLengthMax: integerSetting('index.mapping.field_name_length.limit', 2 ** 31 - 1, 1),
  /** This and `ignoreMalformed` are the defaults of the field parameters of the same name. */
  coerce: booleanSetting('index.mapping.coerce', true),
  ignoreMalformed: booleanSetting('index.mapping.ignore_malformed', false),
  analyzedTokensMax: integerSetting('index.analyze.max_token_count', 10_000, 1),
};
