import type { Analyzer } from '../../analysis/analyzer.js';
import { analyzers } from '../../analysis/registry.js';
import type { TermSink } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import { Storage } from './storage.js';
import { textTerms } from './text-terms.js';

/** Keeps a phrase from matching across two values. */
export const POSITION_GAP_DEFAULT = 100;

export function textField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters, 'never');
  const analyzerName = parameters.string('analyzer', 'default');
  const analyzer = analyzerOf(analyzerName);
  const searchAnalyzer = analyzerOf(parameters.string('search_analyzer', analyzerName, 'updatable'));
  const detail = parameters.choice('index_options', 'positions', ['docs', 'freqs', 'positions']);
  const norms = parameters.boolean('norms', true);
  const shape = { frequencies: detail !== 'docs', positions: detail === 'positions', norms, ordinals: false };
  const gap = parameters.count('position_increment_gap', POSITION_GAP_DEFAULT);
  if (gap !== POSITION_GAP_DEFAULT && !shape.positions) {
    throw mapperParsing(`Cannot set position_increment_gap on field [${name}] without positions enabled`);
  }

  const addTerms = (text: string, terms: TermSink): void => {
    const firstPosition = terms.lastPosition < 0 ? 0 : terms.lastPosition + 1 + gap;
    analyzer.index(text, terms, firstPosition);
  };

  return {
    name,
    type,
    searchable: storage.searchable,
    hasColumn: false,
    terms: storage.searchable ? textTerms(shape, searchAnalyzer) : undefined,
    analyzer,
    index(value, sink) {
      const text = value.toString();
      if (storage.searchable) addTerms(text, sink.terms(name, shape));
      if (storage.stored) sink.store(name, text);
      storage.markPresent(sink);
    },
  };
}

function analyzerOf(name: string): Analyzer {
  if (!analyzers.has(name)) throw mapperParsing(`analyzer [${name}] has not been configured in mappings`);
  return analyzers.resolve(name);
}
