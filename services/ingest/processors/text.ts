// The processors that are one operation on a string.
import { stripHtml } from '#shared/engine/analysis/char-filters/html-strip.js';
import { parseBytes } from '#shared/settings/units.js';
import { urlDecode } from '#shared/text/url-decode.js';
import { javaRegex, replacerOf, splitterOf, withoutTrailingBlanks } from '../patterns/regex.js';
import { type ProcessorFactory, replacingField, replacingText } from '../pipeline/processor.js';
import { expectList, expectString, textOf } from '../pipeline/values.js';

export const lowercase: ProcessorFactory = (options) => replacingText(options, (text) => text.toLowerCase());
export const uppercase: ProcessorFactory = (options) => replacingText(options, (text) => text.toUpperCase());
export const trim: ProcessorFactory = (options) => replacingText(options, (text) => text.trim());
export const urldecode: ProcessorFactory = (options) => replacingText(options, urlDecode);
export const htmlStrip: ProcessorFactory = (options) => replacingText(options, stripHtml);
export const bytes: ProcessorFactory = (options) => replacingText(options, (text) => parseBytes(text, 'Ingest Field'));

export const gsub: ProcessorFactory = (options) => {
  const pattern = options.parsed('pattern', javaRegex);
  return replacingText(
    options,
    options.parsed('replacement', (replacement) => replacerOf(pattern, replacement)),
  );
};

export const split: ProcessorFactory = (options) => {
  const cut = options.parsed('separator', splitterOf);
  const preservesTrailing = options.boolean('preserve_trailing');
  return replacingField(options, (value, field) => {
    const pieces = cut(expectString(field, value));
    return preservesTrailing ? pieces : withoutTrailingBlanks(pieces);
  });
};

export const join: ProcessorFactory = (options) => {
  const separator = options.parsed('separator', String);
  return replacingField(options, (value, field) => expectList(field, value).map(textOf).join(separator));
};
