import { parsingError } from '../errors/common.js';
import type { PleiadError } from '../errors/error.js';
import { asList, isObject, isScalar, type Json, type JsonObject, type JsonScalar } from './json.js';

/** Most keys that are asked for are absent, and a short list says so faster than an object of any shape. */
const SCANNED_KEYS_MAX = 8;
const BOOLEANS = ['true', 'false'];

/**
 * Reads one object of a request, coercing as Elasticsearch does ("5" is a number, "true" a boolean, null is absent).
 * `finish` refuses every key that nobody asked for, so no option is ever ignored.
 */
export class ObjectReader {
  private readonly body: JsonObject;
  private readonly keys: string[];
  private readonly asked: string[] = [];

  constructor(
    readonly name: string,
    body: Json | undefined,
    private readonly toError: (reason: string) => PleiadError = parsingError,
  ) {
    if (!isObject(body)) throw this.error('must be an object');
    this.body = body;
    this.keys = Object.keys(body);
  }

  error(problem: string): PleiadError {
    return this.toError(`[${this.name}] ${problem}`);
  }

  /** For `reader.string('field') ?? reader.missing('field')`. */
  missing(key: string): never {
    throw this.error(`requires [${key}]`);
  }

  value(key: string): Exclude<Json, null> | undefined {
    this.asked.push(key);
    const isThere = this.keys.length <= SCANNED_KEYS_MAX ? this.keys.includes(key) : Object.hasOwn(this.body, key);
    return isThere ? (this.body[key] ?? undefined) : undefined;
  }

  scalar(key: string): JsonScalar | undefined {
    const value = this.value(key);
    if (value === undefined || isScalar(value)) return value;
    throw this.error(`[${key}] must be a single value`);
  }

  string(key: string): string | undefined {
    return this.scalar(key)?.toString();
  }

  number(key: string): number | undefined {
    const text = this.string(key);
    if (text === undefined) return undefined;
    if (text.trim() === '' || !Number.isFinite(Number(text))) throw this.error(`[${key}] must be a number: [${text}]`);
    return Number(text);
  }

  integer(key: string): number | undefined {
    const value = this.number(key);
    return value === undefined ? undefined : Math.trunc(value);
  }

  boolean(key: string): boolean | undefined {
    const choice = this.choice(key, BOOLEANS);
    return choice === undefined ? undefined : choice === 'true';
  }

  /** One of `choices`, which are lower-case, in any case. */
  choice<Choice extends string>(key: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.string(key);
    if (text === undefined) return undefined;
    const choice = choices.find((candidate) => candidate === text.toLowerCase());
    if (choice === undefined) throw this.error(`[${key}] must be one of [${choices.join(', ')}]: [${text}]`);
    return choice;
  }

  object(key: string): JsonObject | undefined {
    const value = this.value(key);
    if (value === undefined || isObject(value)) return value;
    throw this.error(`[${key}] must be an object`);
  }

  list(key: string): Json[] {
    return asList(this.value(key));
  }

  strings(key: string): string[] | undefined {
    const value = this.value(key);
    if (value === undefined) return undefined;
    return asList(value).map((item) => {
      if (!isScalar(item)) throw this.error(`[${key}] must hold strings`);
      return item.toString();
    });
  }

  /** The keys that have not been asked for, where those are the user's own names. */
  remainingKeys(): string[] {
    return this.keys.filter((key) => !this.asked.includes(key));
  }

  finish(): void {
    const [unknown] = this.remainingKeys();
    if (unknown === undefined) return;
    const meant = this.asked.find((key) => isOneEditApart(key, unknown));
    throw this.error(`unknown field [${unknown}]${meant === undefined ? '' : ` did you mean [${meant}]?`}`);
  }
}

function isOneEditApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restOfA, restOfB] = [a.slice(same + 1), b.slice(same + 1)];
  return restOfA === restOfB || restOfA === b.slice(same) || restOfB === a.slice(same);
}
