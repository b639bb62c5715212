import { illegalArgument } from '#shared/errors/common.js';
import { Dissector } from '../../patterns/dissect.js';
import { FieldPath } from '../../pipeline/field-path.js';
import { type ProcessorFactory, readingText } from '../../pipeline/processor.js';

export const dissect: ProcessorFactory = (options) => {
  const pattern = options.parsed('pattern', String);
  const separator = options.string('append_separator') ?? '';
  const dissector = options.blaming('pattern', () => new Dissector(pattern, separator));
  const paths = options.blaming(
    'pattern',
    () => new Map(dissector.fixedNames.map((name) => [name, new FieldPath(name)])),
  );
  return readingText(options, (text, document) => {
    const fields = dissector.match(text);
    if (fields === undefined)
      throw illegalArgument(`Unable to find match for dissect pattern: ${pattern} against source: ${text}`);
    for (const [name, value] of fields) (paths.get(name) ?? new FieldPath(name)).set(document, value);
  });
};
