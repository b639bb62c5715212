import type { Chain } from '../../analysis/chain.js';
import { analysisOf } from '../../analysis/index-analysis.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';

export interface FieldAnalyzers {
  readonly analyzer: Chain;
  readonly searchAnalyzer: Chain;
  readonly searchQuoteAnalyzer: Chain;
}

/** Each defaults to the one before it. The index's own defaults apply to a field that names none of those. */
export function readAnalyzers(parameters: FieldParameters): FieldAnalyzers {
  const { analyzers } = analysisOf(parameters.settings);
  let previous = 'default';
  let isNamed = false;
  const read = (key: string, indexDefault: string, change: 'fixed' | 'updatable'): Chain => {
    const fallback = !isNamed && analyzers.registry.isOwn(indexDefault) ? indexDefault : previous;
    const name = parameters.string(key, fallback, change);
    if (!analyzers.registry.has(name)) throw mapperParsing(`analyzer [${name}] has not been configured in mappings`);
    isNamed ||= name !== fallback;
    previous = name;
    return analyzers.get(name);
  };
  return {
    analyzer: read('analyzer', 'default', 'fixed'),
    searchAnalyzer: read('search_analyzer', 'default_search', 'updatable'),
    searchQuoteAnalyzer: read('search_quote_analyzer', 'default_search_quoted', 'updatable'),
  };
}

export function readNormalizer(parameters: FieldParameters): ((text: string) => string) | undefined {
  const name = parameters.record<string | null>('normalizer', parameters.reader.string('normalizer'), null, 'fixed');
  if (name === null) return undefined;
  const { normalizers } = analysisOf(parameters.settings);
  if (!normalizers.registry.has(name))
    throw mapperParsing(`normalizer [${name}] not found for field [${parameters.name}]`);
  const normalizer = normalizers.get(name);
  return (text) => normalizer.normalize(text);
}
