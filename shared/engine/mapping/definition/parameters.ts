import type { Json, JsonObject, JsonScalar } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import type { Settings } from '#shared/settings/setting.js';
import { mapperParsing } from '../errors.js';
import { mappingSettings } from '../settings.js';

export interface Parameter {
  readonly value: Json;
  /** `GET _mapping` shows it. */
  readonly shown: boolean;
  /** A `fixed` one decided how the documents so far were indexed. */
  readonly change: Change;
}

type Change = 'fixed' | 'updatable';

/** Elasticsearch's parameters that are not built, each with the value that describes what Pleiad does. */
const UNSUPPORTED = new Map<string, string | undefined>([
  ['boost', '1'],
  ['eager_global_ordinals', 'false'],
  ['fielddata', 'false'],
  ['fielddata_frequency_filter', undefined],
  ['locale', undefined],
  ['normalizer', 'null'],
  ['similarity', 'BM25'],
  ['split_queries_on_whitespace', 'false'],
  ['term_vector', 'no'],
]);

/** Reads a field's definition. What a type asks for is recorded, and that is all it takes to show and to merge it. */
export class FieldParameters {
  readonly recorded = new Map<string, Parameter>();
  readonly reader: ObjectReader;

  constructor(
    readonly name: string,
    readonly type: string,
    private readonly definition: JsonObject,
    readonly settings: Settings,
  ) {
    this.reader = new ObjectReader(name, definition, mapperParsing);
    this.reader.value('type');
  }

  boolean(key: string, fallback: boolean, change: Change = 'fixed'): boolean {
    return this.record(key, this.reader.boolean(key), fallback, change);
  }

  string(key: string, fallback: string, change: Change = 'fixed'): string {
    return this.record(key, this.reader.string(key), fallback, change);
  }

  choice<Choice extends string>(key: string, fallback: NoInfer<Choice>, choices: readonly Choice[]): Choice {
    return this.record(key, this.reader.choice(key, choices), fallback, 'fixed');
  }

  count(key: string, fallback: number, change: Change = 'fixed'): number {
    const count = this.reader.integer(key);
    if (count !== undefined && count < 0) throw this.reader.error(`[${key}] must not be negative: [${count}]`);
    return this.record(key, count, fallback, change);
  }

  /** What is indexed in place of `null`. `normalize` throws if the type does not take it. */
  nullValue(normalize: (value: JsonScalar) => JsonScalar): JsonScalar | undefined {
    const given = this.reader.scalar('null_value');
    try {
      return this.record('null_value', given === undefined ? null : normalize(given), null, 'fixed') ?? undefined;
    } catch (error) {
      throw mapperParsing(`Error parsing [null_value] on field [${this.name}]: ${(error as Error).message}`);
    }
  }

  coerce(): boolean {
    return this.overriding('coerce', this.settings.get(mappingSettings.coerce));
  }

  /** Lets a document through without the values that the type throws at. */
  allowIgnoreMalformed(): void {
    this.overriding('ignore_malformed', this.settings.get(mappingSettings.ignoreMalformed));
  }

  record<Value extends Json>(key: string, given: Value | undefined, fallback: Value, change: Change): Value {
    const value = given ?? fallback;
    this.recorded.set(key, { value, shown: stringify(value) !== stringify(fallback), change });
    return value;
  }

  /** Has `GET _mapping` show a parameter even at its default. */
  showAlways(key: string): void {
    this.recorded.set(key, { ...this.recorded.get(key)!, shown: true });
  }

  /** Has `GET _mapping` show parameters even at their defaults. */
  alwaysShow(...keys: string[]): void {
    for (const [key, parameter] of this.recorded)
      if (keys.includes(key)) this.recorded.set(key, { ...parameter, shown: true });
  }

  /** Refuses every parameter that was not asked for. */
  finish(): void {
    for (const key of this.reader.remainingKeys()) {
      const where = `[${key}] on mapper [${this.name}] of type [${this.type}]`;
      if (!UNSUPPORTED.has(key)) throw mapperParsing(`unknown parameter ${where}`);
      if (String(this.definition[key]) !== UNSUPPORTED.get(key)) throw mapperParsing(`unsupported parameter ${where}`);
    }
  }

  /** A value that is given stays in the mapping, since the setting may change. */
  private overriding(key: string, setting: boolean): boolean {
    const given = this.reader.boolean(key);
    this.recorded.set(key, { value: given ?? setting, shown: given !== undefined, change: 'updatable' });
    return given ?? setting;
  }
}
