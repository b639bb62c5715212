// Reduced aggregations stay data until the last step, so that one can be computed from another.
import { encodeDouble, encodeNumber } from '#shared/json/float.js';
import { quote } from '#shared/json/quote.js';

/** Where a result answers for figures that are none of its members, such as `99.9` in the path `load[99.9]`. */
export const FIGURE = Symbol('figure');

/** Its members' names are the code's own, or numbers, and need no escaping. An undefined member is left out. */
export interface Result {
  readonly [member: string]: ResultValue | undefined;
  readonly [FIGURE]?: (name: string) => number | undefined;
}

export type ResultValue =
  | null
  | boolean
  | number
  | bigint
  | string
  | Double
  | Printed
  | Result
  | readonly ResultValue[]
  /** An object with the user's names, in order. */
  | ReadonlyMap<string, ResultValue>
  | NamedResults;

/** A number that is printed as Java prints a double: `3.0`. */
export class Double {
  constructor(readonly value: number) {}
}

/** JSON text that goes into the reply as it is. */
export class Printed {
  constructor(readonly json: string) {}
}

/** What an aggregation's results have in common. */
export interface Heading {
  readonly plainName: string;
  /** What `typed_keys` shows. */
  readonly type: string;
  /** As JSON text, like `meta`. */
  readonly name: string;
  readonly meta: string | undefined;
}

/** The results of sibling aggregations. They are printed as members of the object that holds them. */
export class NamedResults {
  constructor(
    readonly headings: readonly Heading[],
    readonly results: readonly Result[],
  ) {}

  with(heading: Heading, result: Result): NamedResults {
    return new NamedResults([...this.headings, heading], [...this.results, result]);
  }
}

/** Percentiles are named by the numbers that a request asks for, so there is no end to the names. */
const LABELS_MAX = 512;
const firstLabels = new Map<string, string>();
const laterLabels = new Map<string, string>();

export function encodeResult(result: Result): string {
  return `{${encodeMembers(result, '')}}`;
}

function encodeMembers(result: Result, earlier: string): string {
  let json = earlier;
  for (const member in result) {
    const value = result[member];
    if (value instanceof NamedResults) json = encodeNamed(value, json);
    else if (value !== undefined) json += labelOf(member, json === '') + encodeValue(value);
  }
  return json;
}

/** Each piece of a text costs as much to join as a short number does to print. */
function labelOf(member: string, isFirst: boolean): string {
  const known = isFirst ? firstLabels : laterLabels;
  let label = known.get(member);
  if (label !== undefined) return label;
  if (known.size === LABELS_MAX) known.clear();
  // Unlike `+`, `join` makes one piece.
  known.set(member, (label = [isFirst ? '"' : ',"', member, '":'].join('')));
  return label;
}

function encodeNamed({ headings, results }: NamedResults, earlier: string): string {
  let json = earlier;
  for (let i = 0; i < headings.length; i++) {
    const { name, meta } = headings[i];
    json = append(json, `${name}:{${encodeMembers(results[i], meta === undefined ? '' : `"meta":${meta}`)}}`);
  }
  return json;
}

function encodeValue(value: Exclude<ResultValue, NamedResults>): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number') return encodeNumber(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Printed) return value.json;
  if (value instanceof Double) return encodeDouble(value.value);
  if (Array.isArray(value)) return `[${value.map(encodeValue).join(',')}]`;
  if (!(value instanceof Map)) return encodeResult(value as Result);
  const members = Array.from(value, ([name, result]) => `${JSON.stringify(name)}:${encodeValue(result)}`);
  return `{${members.join(',')}}`;
}

function append(members: string, member: string): string {
  return members === '' ? member : `${members},${member}`;
}
