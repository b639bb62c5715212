import { ObjectReader } from '#shared/json/object-reader.js';
import { BARE_TERMS } from '../../../indexing/document-sink.js';
import type { FieldParameters } from '../../definition/parameters.js';
import { mapperParsing } from '../../errors.js';
import type { FieldType } from '../../field-type.js';
import { textTerms } from '../text-terms.js';
import { textField } from '../text.js';
import { Derived, derivedField, PREFIX_LENGTH_MAX, prefixesOf, prefixLookup, withSubfields } from './derived-field.js';

/** Text with the options that ask for quicker prefixes and phrases. */
export function textFieldWithOptions(parameters: FieldParameters): FieldType {
  const text = textField(parameters);
  const { name, analyzer, terms } = text;
  // Phrases find the same hits in the positions, which must be there anyway. So no pairs of words are indexed.
  if (parameters.boolean('index_phrases', false) && !terms?.shape.positions) {
    throw mapperParsing(`Cannot set index_phrases on field [${name}] if positions are not enabled`);
  }
  const lengths = readPrefixLengths(parameters);
  if (lengths === undefined) return text;
  if (analyzer === undefined || terms === undefined) {
    throw mapperParsing(`Cannot set index_prefixes on unindexed field [${name}]`);
  }
  const { min_chars: min, max_chars: max } = lengths;
  const prefixAnalyzer = new Derived(analyzer, (tokens) => prefixesOf(tokens, min, max));
  const prefixes = derivedField(text, '_index_prefix', prefixAnalyzer, textTerms(BARE_TERMS, terms.searchAnalyzer));
  return withSubfields({ ...text, terms: { ...terms, prefix: prefixLookup(() => prefixes, min, max) } }, [prefixes]);
}

function readPrefixLengths(parameters: FieldParameters): { min_chars: number; max_chars: number } | undefined {
  const given = parameters.reader.object('index_prefixes');
  const reader = new ObjectReader('index_prefixes', given ?? {}, mapperParsing);
  const [min, max] = [reader.integer('min_chars') ?? 2, reader.integer('max_chars') ?? 5];
  reader.finish();
  if (min > max) throw mapperParsing(`min_chars [${min}] must be less than max_chars [${max}]`);
  if (min < 1) throw mapperParsing(`min_chars [${min}] must be greater than zero`);
  if (max >= PREFIX_LENGTH_MAX) throw mapperParsing(`max_chars [${max}] must be less than ${PREFIX_LENGTH_MAX}`);
  return parameters.record('index_prefixes', given && { min_chars: min, max_chars: max }, null, 'fixed') ?? undefined;
}
