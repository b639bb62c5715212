import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { checkTermLength } from '../../analysis/term-bytes.js';
import { asBuffer } from '../../encoding/byte-reader.js';
import { BARE_TERMS, type DocumentSink } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, TermCodec } from '../field-type.js';
import { keyedRange, keyedTerm } from './keyed-terms.js';
import { plainPresenter } from './presenter.js';
import { Storage } from './storage.js';
import { textTerms } from './text-terms.js';

/** No UTF-8 text has this byte, so it sorts after whatever may follow a prefix. */
const AFTER_TEXT = Uint8Array.of(0xff);

/** A whole object as one field. Each leaf is a keyword twice: under the field's name, and with its key. */
export function flattenedField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  const { searchable, hasColumn } = storage;
  const depthMax = parameters.count('depth_limit', 20, 'updatable');
  const lengthMax = parameters.count('ignore_above', 2 ** 31 - 1, 'updatable');
  const nullValue = parameters.nullValue(String);
  const shape = { ...BARE_TERMS, ordinals: hasColumn };
  // No mapped name has two dots in a row.
  const keysName = `${name}..keys`;

  const addLeaves = (value: Json | undefined, key: string, depth: number, sink: DocumentSink): void => {
    if (Array.isArray(value)) return value.forEach((item) => addLeaves(item, key, depth, sink));
    if (isObject(value)) {
      if (depth > depthMax) {
        throw illegalArgument(
          `The provided [flattened] field [${name}] exceeds the maximum depth limit of [${depthMax}].`,
        );
      }
      for (const own in value) addLeaves(value[own], depth === 1 ? own : `${key}.${own}`, depth + 1, sink);
      return;
    }
    const text = (value ?? nullValue)?.toString();
    if (text === undefined || text.length > lengthMax) return;
    checkTermLength(`${key}\0${text}`);
    const term = keyedTerm(key, Buffer.from(text));
    sink.terms(name, shape).addText(text);
    sink.terms(keysName, BARE_TERMS).add(term, term.length, 0);
  };
  const indexObject = (value: Json, sink: DocumentSink): void => {
    if (searchable) addLeaves(value, '', 1, sink);
    if (storage.stored) sink.store(name, value);
    storage.markPresent(sink);
  };
  const index: FieldType['index'] = (value) => {
    // `null_value` is for leaves, but also comes here in place of a whole object.
    if (value !== nullValue) throw illegalArgument('expected an object, but found a value');
  };
  const keyed = (key: string): FieldType => {
    const terms = termsOfKey(key, () => field);
    const field: FieldType = { name: keysName, type, key, searchable, hasColumn: false, terms, index };
    return field;
  };

  const terms = searchable ? textTerms(shape) : undefined;
  const presenter = plainPresenter(parameters, (value) => (isObject(value) ? value : undefined));
  const structured = { readsSpelling: true, index: indexObject };
  return { name, type, searchable, hasColumn, terms, structured, keyed, presenter, index };
}

function termsOfKey(key: string, field: () => FieldType): TermCodec {
  const values = textTerms(BARE_TERMS);
  return {
    shape: BARE_TERMS,
    textual: false,
    exact: (value) => keyedTerm(key, Buffer.from(value.toString())),
    range: (bounds) => keyedRange(key, values.range(bounds)),
    prefix(text) {
      const lower = Buffer.from(text);
      const upper = Buffer.concat([lower, AFTER_TEXT]);
      return { field: field(), terms: keyedRange(key, { lower, upper, includeLower: true, includeUpper: false }) };
    },
    display: (term) => asBuffer(term).toString('utf8', term.indexOf(0) + 1),
  };
}
