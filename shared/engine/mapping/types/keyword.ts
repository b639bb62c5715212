import { checkTermLength } from '../../analysis/term-bytes.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { Storage } from './storage.js';
import { textTerms } from './text-terms.js';

export function keywordField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const lengthMax = parameters.count('ignore_above', 2 ** 31 - 1, 'updatable');
  const frequencies = parameters.choice('index_options', 'docs', ['docs', 'freqs']) === 'freqs';
  const norms = parameters.boolean('norms', false);
  const shape = { frequencies, positions: false, norms, ordinals: storage.hasColumn };
  parameters.nullValue(String);

  return {
    name,
    type,
    searchable: storage.searchable,
    hasColumn: storage.hasColumn,
    terms: storage.searchable ? textTerms(shape) : undefined,
    index(value, sink) {
      const text = value.toString();
      if (text.length > lengthMax) return;
      if (storage.searchable) {
        checkTermLength(text);
        sink.terms(name, shape).addText(text);
      }
      if (storage.stored) sink.store(name, text);
      storage.markPresent(sink);
    },
  };
}
