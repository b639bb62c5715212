import { checkTermLength } from '../../analysis/term-bytes.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType } from '../field-type.js';
import { readNormalizer } from './analyzer-parameters.js';
import { plainPresenter } from './presenter.js';
import { Storage } from './storage.js';
import { normalizedTerms, textTerms } from './text-terms.js';

export function keywordField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const lengthMax = parameters.count('ignore_above', 2 ** 31 - 1, 'updatable');
  const frequencies = parameters.choice('index_options', 'docs', ['docs', 'freqs']) === 'freqs';
  const norms = parameters.boolean('norms', false);
  const shape = { frequencies, positions: false, norms, ordinals: storage.hasColumn };
  const normalize = readNormalizer(parameters);
  const terms = normalize === undefined ? textTerms(shape) : normalizedTerms(shape, normalize);
  parameters.nullValue(String);

  return {
    name,
    type,
    searchable: storage.searchable,
    hasColumn: storage.hasColumn,
    terms: storage.searchable ? terms : undefined,
    presenter: plainPresenter(parameters, (value) => {
      const given = String(value);
      return given.length > lengthMax ? undefined : (normalize?.(given) ?? given);
    }),
    index(value, sink) {
      const given = value.toString();
      if (given.length > lengthMax) return;
      const text = normalize === undefined ? given : normalize(given);
      if (storage.searchable) {
        checkTermLength(text);
        sink.terms(name, shape).addText(text);
      }
      if (storage.stored) sink.store(name, text);
      storage.markPresent(sink);
    },
  };
}
