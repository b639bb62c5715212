import { illegalArgument } from '#shared/errors/common.js';
import { javaRegex, replacerOf, splitterOf, withoutTrailingBlanks } from '../../patterns/regex.js';
import { FieldPath } from '../../pipeline/field-path.js';
import type { Options } from '../../pipeline/options.js';
import { type ProcessorFactory, readingText } from '../../pipeline/processor.js';

const BRACKETS = /^[([<"']|[\])>"']$/g;

/** Reads pairs such as `ip=1.2.3.4 error=REFUSED`. A key that has a value already gets a list. */
export const kv: ProcessorFactory = (options) => {
  const splitPairs = options.parsed('field_split', splitterOf);
  const splitPair = options.parsed('value_split', splitterOf);
  const target = options.string('target_field');
  const prefix = (target === undefined ? '' : `${target}.`) + (options.string('prefix') ?? '');
  const included = options.strings('include_keys');
  const excluded = options.strings('exclude_keys') ?? [];
  const trimKey = trimmerOf(options, 'trim_key');
  const trimValue = trimmerOf(options, 'trim_value');
  const stripsBrackets = options.boolean('strip_brackets');

  return readingText(options, (text, document, field) => {
    for (const pair of withoutTrailingBlanks(splitPairs(text))) {
      const [rawKey, rawValue] = splitPair(pair, 2);
      if (rawValue === undefined) {
        throw illegalArgument(`field [${field.text}] does not contain value_split [${options.string('value_split')}]`);
      }
      const key = trimKey(rawKey);
      if (included?.includes(key) === false || excluded.includes(key)) continue;
      const value = trimValue(stripsBrackets ? rawValue.replace(BRACKETS, '') : rawValue);
      const path = new FieldPath(prefix + key);
      if (path.find(document) === undefined) path.set(document, value);
      else path.append(document, [value]);
    }
  });
};

/** The option is the inside of a character class. */
function trimmerOf(options: Options, key: string): (text: string) => string {
  if (options.string(key) === undefined) return String;
  return options.parsed(key, (characters) => replacerOf(javaRegex(`^[${characters}]+|[${characters}]+$`), ''));
}
