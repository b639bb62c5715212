import { illegalArgument, tooLarge } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import { asList } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { toJson } from '#shared/script/values/convert.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { parseScript, type ScriptSpec, searchScript } from '../script/search-script.js';
import { appendValues } from './field-requests.js';
import type { HitPart } from './hit-part.js';

/** Of one shard's hits. */
const TOTAL_CHARS_MAX = 64 << 20;

export interface ScriptField {
  readonly name: string;
  readonly script: ScriptSpec;
  /** A hit on which the script fails just lacks the field. */
  readonly ignoresFailure: boolean;
}

export function readScriptFields(body: ObjectReader): ScriptField[] {
  return Object.entries(body.object('script_fields') ?? {}).map(([name, json]) => {
    const reader = new ObjectReader('script_fields', json);
    const script = parseScript(reader.value('script') ?? reader.missing('script'));
    const ignoresFailure = reader.boolean('ignore_failure') ?? false;
    reader.finish();
    return { name, script, ignoresFailure };
  });
}

export const scriptFields: HitPart = ({ scriptFields: requests = [] }, { context: { shard } }) => {
  if (requests.length === 0) return undefined;
  const setting = shardSettings.scriptFieldsMax;
  const limit = shard.settings.get(setting);
  if (requests.length > limit) {
    const problem = `Trying to retrieve too many script_fields. Must be less than or equal to: [${limit}] but was [${requests.length}]`;
    throw illegalArgument(`${problem}. This limit can be set by changing the [${setting.key}] index level setting.`);
  }
  const compiled = requests.map((field) => ({
    ...field,
    script: searchScript(field.script, shard, { variables: [] }),
  }));
  let totalChars = 0;
  return ({ leaf, doc, fields }) => {
    for (const { name, script, ignoresFailure } of compiled) {
      try {
        const result = shard.workspace.scoped(() => script.forLeaf(leaf, toJson)(doc));
        totalChars += stringify(result).length;
        if (totalChars > TOTAL_CHARS_MAX) throw tooLarge(`[script_fields] give more than [${TOTAL_CHARS_MAX >> 20}mb]`);
        appendValues(fields, name, asList(result));
      } catch (error) {
        if (!ignoresFailure || !hasType(error, 'script_exception')) throw error;
      }
    }
  };
};
