import { PleiadError } from '#shared/errors/error.js';
import { isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { FieldPath } from './field-path.js';
import { type Template, templateOf } from './templates.js';
import { javaTypeOf, readBoolean } from './values.js';

/** Reads the definition of a processor or a pipeline. Its errors name the option at fault, as clients expect. */
export class Options {
  private readonly asked = new Set<string>();

  constructor(private readonly body: JsonObject) {}

  error(key: string, problem: string): PleiadError {
    return new PleiadError(400, 'parse_exception', `[${key}] ${problem}`, { details: { property_name: key } });
  }

  /** For `options.string('pattern') ?? options.missing('pattern')`. */
  missing(key: string): never {
    throw this.error(key, 'required property is missing');
  }

  value(key: string): Exclude<Json, null> | undefined {
    this.asked.add(key);
    return memberOf(this.body, key) ?? undefined;
  }

  string(key: string): string | undefined {
    const value = this.value(key);
    if (value === undefined || isScalar(value)) return value?.toString();
    throw this.mistyped(key, 'a string', value);
  }

  /** A required string, and what `read` makes of it. */
  parsed<Value>(key: string, read: (text: string) => Value, fallback?: string): Value {
    const text = this.string(key) ?? fallback ?? this.missing(key);
    return this.blaming(key, () => read(text));
  }

  boolean(key: string, fallback = false): boolean {
    const value = this.value(key) ?? fallback;
    const truth = typeof value === 'string' ? readBoolean(value) : value;
    if (typeof truth !== 'boolean') throw this.mistyped(key, 'a boolean', value);
    return truth;
  }

  choice<Choice extends string>(key: string, choices: readonly Choice[], fallback?: Choice): Choice {
    const text = this.string(key) ?? fallback ?? this.missing(key);
    const choice = choices.find((candidate) => candidate === text.toLowerCase());
    if (choice === undefined) throw this.error(key, `must be one of [${choices.join(', ')}], not [${text}]`);
    return choice;
  }

  object(key: string): JsonObject | undefined {
    const value = this.value(key);
    if (value === undefined || isObject(value)) return value;
    throw this.mistyped(key, 'a map', value);
  }

  list(key: string): Json[] | undefined {
    const value = this.value(key);
    if (value === undefined || Array.isArray(value)) return value;
    throw this.mistyped(key, 'a list', value);
  }

  /** A list of strings, or a single one. */
  strings(key: string): string[] | undefined {
    const value = this.value(key);
    if (value === undefined) return undefined;
    return [value].flat().map((item) => {
      if (!isScalar(item)) throw this.mistyped(key, 'a list of strings', item);
      return item.toString();
    });
  }

  path(key: string, fallback?: string): FieldPath {
    return this.parsed(key, pathOf, fallback);
  }

  template<Value>(key: string, read: (text: string) => Value, fallback?: string): Template<Value> {
    return this.parsed(key, (text) => templateOf(text, read), fallback);
  }

  /** Reports whatever `read` refuses as a fault of the option. */
  blaming<Value>(key: string, read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      throw this.error(key, (error as Error).message);
    }
  }

  /** Refuses every key that nobody asked for, so that no option is ever ignored. */
  finish(owner: string): void {
    const unknown = Object.keys(this.body).filter((key) => !this.asked.has(key));
    if (unknown.length === 0) return;
    const reason = `${owner} doesn't support one or more provided configuration parameters [${unknown.join(', ')}]`;
    throw new PleiadError(400, 'parse_exception', reason);
  }

  private mistyped(key: string, wanted: string, value: Json): PleiadError {
    return this.error(key, `property isn't ${wanted}, but of type [${javaTypeOf(value)}]`);
  }
}

export function pathOf(text: string): FieldPath {
  return new FieldPath(text);
}
