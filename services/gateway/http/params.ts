import { illegalArgument } from '#shared/errors/common.js';
import { parseDurationMs } from '#shared/settings/units.js';
import type { Params } from '../route.js';

/** Both have no inherited keys. A name that the query string repeats has a list. */
export type PathParts = Readonly<Record<string, string | undefined>>;
export type Query = Readonly<Record<string, string | string[] | undefined>>;

/** Remembers which parameters were asked for, so that the rest can be refused. */
export class RequestParams implements Params {
  private readonly read: string[] = [];
  /** A route asks for dozens, and few are there. */
  private readonly given: string[];

  constructor(
    private readonly parts: PathParts,
    private readonly query: Query,
  ) {
    this.given = Object.keys(parts).concat(Object.keys(query));
  }

  path(name: string): string {
    const part = this.parts[name];
    if (part === undefined) throw new Error(`the endpoint has no [${name}] in its path`);
    return part;
  }

  string(name: string): string | undefined {
    if (!this.given.includes(name)) return undefined;
    const part = this.parts[name];
    if (part !== undefined) return part;
    const value = this.query[name];
    if (value === undefined) return undefined;
    this.read.push(name);
    return typeof value === 'string' ? value : value.at(-1);
  }

  list(name: string): string[] | undefined {
    const text = this.string(name);
    if (text === undefined) return undefined;
    return text === '' ? [] : text.replace(/,$/, '').split(',');
  }

  boolean(name: string): boolean | undefined {
    const text = this.string(name);
    if (text === undefined) return undefined;
    if (text === '' || text === 'true' || text === 'false') return text !== 'false';
    throw illegalArgument(`Failed to parse value [${text}] as only [true] or [false] are allowed.`);
  }

  integer(name: string): number | undefined {
    const text = this.string(name);
    return text === undefined ? undefined : parseInteger(text, name);
  }

  durationMs(name: string): number | undefined {
    const text = this.string(name);
    // The contracts carry whole milliseconds.
    return text === undefined ? undefined : Math.ceil(parseDurationMs(text, name));
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.string(name);
    if (text === undefined) return undefined;
    const choice = choices.find((candidate) => candidate === text);
    if (choice === undefined) throw illegalArgument(`[${name}] must be one of [${choices.join(', ')}], not [${text}]`);
    return choice;
  }

  unread(): string[] {
    return Object.keys(this.query).filter((name) => name !== '' && !this.read.includes(name));
  }
}

export function parseInteger(text: string, name: string): number {
  if (!/^[-+]?\d+$/.test(text)) throw illegalArgument(`Failed to parse int parameter [${name}] with value [${text}]`);
  if (Number.isSafeInteger(Number(text))) return Number(text);
  throw illegalArgument(`[${name}] is out of range: [${text}] is beyond the largest supported, [${2 ** 53 - 1}]`);
}
