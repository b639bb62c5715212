import type { TermSink } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import { readAnalyzers } from './analyzer-parameters.js';
import { Storage } from './storage.js';
import { textTerms } from './text-terms.js';

const TERM_VECTORS = [
  ...['no', 'yes', 'with_positions', 'with_offsets', 'with_positions_offsets'],
  ...['with_positions_payloads', 'with_positions_offsets_payloads'],
];

export function textField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters, 'never');
  const { analyzer, searchAnalyzer, searchQuoteAnalyzer } = readAnalyzers(parameters);
  const normalize = (text: string): string => searchAnalyzer.normalize(text);
  const detail = parameters.choice('index_options', 'positions', ['docs', 'freqs', 'positions', 'offsets']);
  // Offsets and term vectors are not stored: what needs them analyses the text again.
  parameters.choice('term_vector', 'no', TERM_VECTORS);
  const hasFielddata = parameters.boolean('fielddata', false, 'updatable');
  if (hasFielddata && !storage.searchable) {
    throw mapperParsing(`Cannot enable fielddata on a [text] field that is not indexed: [${name}]`);
  }
  const norms = parameters.boolean('norms', true);
  const shape = {
    frequencies: detail !== 'docs',
    positions: detail === 'positions' || detail === 'offsets',
    norms,
    ordinals: false,
  };
  const gap = parameters.count('position_increment_gap', analyzer.positionGap);
  if (gap !== analyzer.positionGap && !shape.positions) {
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
    hasColumn: hasFielddata,
    terms: storage.searchable ? { ...textTerms(shape, searchAnalyzer), searchQuoteAnalyzer, normalize } : undefined,
    analyzer,
    index(value, sink) {
      const text = value.toString();
      if (storage.searchable) addTerms(text, sink.terms(name, shape));
      if (storage.stored) sink.store(name, text);
      storage.markPresent(sink);
    },
  };
}
