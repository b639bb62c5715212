import { illegalArgument } from '#shared/errors/common.js';
import { asList, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Analyzer } from '../../analysis/analyzer.js';
import { analysisOf } from '../../analysis/index-analysis.js';
import { BARE_TERMS, type DocumentSink, FIELD_NAMES, TERM_BYTES_MAX } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../../mapping/definition/parameters.js';
import { mapperParsing } from '../../mapping/errors.js';
import type { FieldType } from '../../mapping/field-type.js';
import { type ContextMapping, contextToJson, contextValues, parseContextMapping, valuesAtPath } from './contexts.js';
import { contextPrefix, encodeEntry, END, type KeyOptions, keysOf } from './entry.js';

const CONTEXTS_MAX = 10;
const WEIGHT_MAX = 2 ** 31 - 1;
const RESERVED = ['\x00', '\x1e', '\x1f'];

export class CompletionField implements FieldType, KeyOptions {
  readonly name: string;
  readonly type = 'completion';
  /** Only the suggester reads its terms. */
  readonly searchable = false;
  readonly hasColumn = false;
  readonly structured = { readsSpelling: false, index: this.index.bind(this), plainValues: inputsOf };
  readonly searchAnalyzer: Analyzer;
  readonly keepsSeparators: boolean;
  readonly keepsHoles: boolean;
  readonly contexts: readonly ContextMapping[];
  private readonly indexAnalyzer: Analyzer;
  private readonly lengthMax: number;

  constructor(parameters: FieldParameters) {
    this.name = parameters.name;
    const analyzerName = parameters.string('analyzer', 'simple');
    this.indexAnalyzer = analyzerOf(analyzerName, parameters);
    this.searchAnalyzer = analyzerOf(parameters.string('search_analyzer', analyzerName, 'updatable'), parameters);
    this.keepsSeparators = parameters.boolean('preserve_separators', true);
    this.keepsHoles = parameters.boolean('preserve_position_increments', true);
    this.lengthMax = parameters.count('max_input_length', 50, 'updatable');
    if (this.lengthMax === 0) throw mapperParsing('[max_input_length] must be > 0 but was [0]');
    parameters.alwaysShow('analyzer', 'preserve_separators', 'preserve_position_increments', 'max_input_length');
    this.contexts = parameters.reader.list('contexts').map(parseContextMapping);
    if (this.contexts.length > CONTEXTS_MAX) {
      throw mapperParsing(`Limit of completion field contexts [${CONTEXTS_MAX}] has been exceeded`);
    }
    parameters.record('contexts', this.contexts.map(contextToJson), [], 'fixed');
  }

  index(value: Json, sink: DocumentSink, document: JsonObject = {}): void {
    const reader = new ObjectReader(this.name, isObject(value) ? value : { input: value }, illegalArgument);
    const inputs = reader.strings('input') ?? [];
    const weight = readWeight(reader);
    const contexts = this.contextsOf(reader.object('contexts'), document);
    reader.finish();

    for (const input of inputs.filter((text) => text.trim() !== '')) {
      const text = this.checked(input);
      for (const key of keysOf(this.indexAnalyzer.tokens(text), this)) {
        for (const context of contexts) this.add(encodeEntry(context, key, weight, text), sink);
      }
    }
    sink.terms(FIELD_NAMES, BARE_TERMS).addText(this.name);
  }

  placeOfContext(name: string): number {
    const place = this.contexts.findIndex((context) => context.name === name);
    if (place >= 0) return place;
    const known = this.contexts.map((context) => context.name).join(', ');
    throw illegalArgument(`Unknown context name [${name}], must be one of [${known}]`);
  }

  private contextsOf(given: JsonObject = {}, document: JsonObject): Uint8Array[] {
    for (const name of Object.keys(given)) this.placeOfContext(name);
    if (this.contexts.length === 0) return [new Uint8Array(0)];
    const encoded = this.contexts.flatMap((context, place) => {
      const values = [memberOf(given, context.name) ?? [], ...valuesAtPath(context, document)];
      const distinct = new Set(values.flatMap((json) => contextValues(context, json)));
      return [...distinct].map((each) => Buffer.concat([contextPrefix(place, each), Uint8Array.of(END)]));
    });
    if (encoded.length > 0) return encoded;
    throw illegalArgument(`Contexts are mandatory in context enabled completion field [${this.name}]`);
  }

  /** Cut to length, though never within a character. */
  private checked(input: string): string {
    const reserved = RESERVED.find((character) => input.includes(character))?.charCodeAt(0);
    if (reserved !== undefined)
      throw illegalArgument(`Illegal input: [0x${reserved.toString(16)}] is a reserved character`);
    const isWithinPair = (input.codePointAt(this.lengthMax - 1) ?? 0) > 0xffff;
    return input.slice(0, this.lengthMax + Number(isWithinPair));
  }

  private add(entry: Buffer, sink: DocumentSink): void {
    if (entry.length > TERM_BYTES_MAX) throw illegalArgument(`a completion takes more than [${TERM_BYTES_MAX}] bytes`);
    sink.terms(this.name, BARE_TERMS).add(entry, entry.length, 0);
  }
}

function inputsOf({ input }: JsonObject): Json[] {
  return asList(input);
}

function analyzerOf(name: string, { settings }: FieldParameters): Analyzer {
  const { analyzers } = analysisOf(settings);
  if (!analyzers.registry.has(name)) throw mapperParsing(`analyzer [${name}] has not been configured in mappings`);
  return analyzers.get(name);
}

function readWeight(reader: ObjectReader): number {
  const text = reader.string('weight') ?? '1';
  if (!/^-?\d+$/.test(text)) throw illegalArgument(`weight must be an integer, but was [${text}]`);
  if (Number(text) >= 0 && Number(text) <= WEIGHT_MAX) return Number(text);
  throw illegalArgument(`weight must be in the interval [0..${WEIGHT_MAX}], but was [${text}]`);
}
