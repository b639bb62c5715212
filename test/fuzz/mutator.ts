import { ExactNumber, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { setMember } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Random } from '../bench/random.js';
import type { Dictionary } from './dictionary.js';

const NUMBERS = `0 -0 1 -1 2 0.5 -0.5 1e-320 64 255 4096 65536 2147483647 2147483648 -2147483649 4294967296 1e12
  9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551616 1e38 1e308 -1e308 1e999`.split(/\s+/);
const TEXTS = [
  ...['', ' ', '\0', '\n', '\ud800', '😀', 'İ', 'NaN', 'Infinity', '__proto__', 'constructor', 'toString', 'length'],
  ...['*', '.', '..', 'a.', '\\', '"', '%', '^', '-', 'now', 'now-1y/d', '0s', '1ms', '99999999999d', '1km', '200%'],
];
const PUNCTUATION = [...'()[]{}<>"\'\\/|&+-*?~^:;,.=!@#$% \n'];
const REPEATS = [2, 3, 40, 1100];
const REPEATED_CHARS_MAX = 100_000;

/** Where a value lies within another. */
interface Place {
  readonly value: Json;
  /** The names of the members that lead to it. */
  readonly path: readonly string[];
  set(value: Json | undefined): void;
}

/** Spoils good input a little, so that it gets past the first check and into the parser. */
export class Mutator {
  constructor(
    readonly random: Random,
    private readonly dictionary: Dictionary,
    private readonly fields: readonly string[],
  ) {}

  json(sample: Json): Json {
    const root = { value: copyOf(sample) };
    for (let edits = this.random.pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
      const places = placesIn(root, []);
      const scalars = places.filter(({ value }) => typeof value !== 'object');
      if (scalars.length > 0 && this.random.fraction() < 0.5) this.editScalar(this.random.pick(scalars));
      else if (places.length > 0) this.edit(this.random.pick(places), places);
    }
    return root.value ?? null;
  }

  /** `tokens` are pieces of the text's own language. */
  text(sample: string, tokens: readonly string[] = PUNCTUATION): string {
    const { random } = this;
    const pieces: string[] = sample.match(/[a-zA-Z_]+|\d+|[^]/g) ?? [''];
    for (let edits = random.pick([1, 1, 2, 4]); edits > 0; edits--) {
      const at = random.between(0, pieces.length);
      const piece = pieces[at];
      const run = pieces.slice(at, at + random.between(1, 5)).join('');
      pieces[at] = this.oneOf(
        () => '',
        () => random.pick(tokens),
        () => piece + random.pick(tokens),
        () => piece + random.pick(random.pick([PUNCTUATION, TEXTS])),
        () => (/^\d/.test(piece) ? random.pick(NUMBERS) : this.dictionary.near(random, [piece])),
        () => random.pick(pieces),
        () => piece.replace(/\d/g, () => String(random.between(0, 10))),
        () => run.repeat(random.pick(REPEATS)).slice(0, REPEATED_CHARS_MAX),
      );
    }
    return pieces.join('');
  }

  bytes(sample: Uint8Array): Buffer {
    const { random } = this;
    const bytes = Buffer.from(sample);
    for (let edits = random.pick([1, 1, 2, 8]); edits > 0; edits--) {
      bytes[random.between(0, bytes.length)] ^= random.between(1, 256);
    }
    return random.fraction() < 0.2 ? bytes.subarray(0, random.between(0, bytes.length)) : bytes;
  }

  oneOf<Value>(...makers: (() => Value)[]): Value {
    return this.random.pick(makers)();
  }

  /** Keeps the value's kind, which takes a request furthest. */
  private editScalar(place: Place): void {
    const { value } = place;
    if (typeof value !== 'string') place.set(typeof value === 'boolean' ? !value : this.number());
    else if (this.fields.includes(value)) place.set(this.random.pick(this.fields));
    else place.set(this.text(value));
  }

  private edit(place: Place, places: readonly Place[]): void {
    const { random } = this;
    const { value } = place;
    if (isObject(value) && random.fraction() < 0.7) return this.editMembers(value, place.path);
    place.set(
      this.oneOf<Json | undefined>(
        () => this.value(place.path),
        () => this.value(place.path),
        () => undefined,
        () => Array.from({ length: random.pick([1, 2, 40]) }, () => copyOf(value)),
        () => copyOf(random.pick(places).value),
      ),
    );
  }

  /** Adds a member, or gives one another name. */
  private editMembers(object: JsonObject, path: readonly string[]): void {
    const { random } = this;
    const keys = Object.keys(object);
    const neighbours = [...keys, ...path.slice(-1)];
    if (keys.length === 0 || random.fraction() < 0.7) {
      const name = this.dictionary.near(random, neighbours);
      return setMember(object, name, this.value([name]));
    }
    const key = random.pick(keys);
    const { [key]: value = null } = object;
    Reflect.deleteProperty(object, key);
    setMember(object, this.word(neighbours), value);
  }

  private value(path: readonly string[]): Json {
    return this.oneOf<Json>(
      () => this.number(),
      () => this.word(path.slice(-1)),
      () => this.random.pick<Json>([true, false, null, [], {}, [[]], [null], [{}], { '': {} }]),
    );
  }

  private word(neighbours: readonly string[]): string {
    return this.oneOf(
      () => this.random.pick(this.fields),
      () => this.random.pick(TEXTS),
      () => this.dictionary.near(this.random, neighbours),
    );
  }

  private number(): Json {
    return new ExactNumber(this.random.pick(NUMBERS));
  }
}

function copyOf(value: Json): Json {
  return parseExact(stringify(value));
}

function placesIn(parent: Json, path: readonly string[]): Place[] {
  if (Array.isArray(parent)) {
    return parent.flatMap((value, i) => {
      const set = (other: Json | undefined): void => void parent.splice(i, 1, ...(other === undefined ? [] : [other]));
      return [{ value, path, set }, ...placesIn(value, path)];
    });
  }
  if (!isObject(parent)) return [];
  return Object.entries(parent).flatMap(([key, value = null]) => {
    const set = (other: Json | undefined): void =>
      other === undefined ? void Reflect.deleteProperty(parent, key) : setMember(parent, key, other);
    return [{ value, path: [...path, key], set }, ...placesIn(value, [...path, key])];
  });
}
