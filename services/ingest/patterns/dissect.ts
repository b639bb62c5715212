// Dissect cuts a text at fixed delimiters, and never backtracks. The keys of a pattern:
//   %{a}  a field           %{} %{?a}  skipped       %{a->}  repeats of the next delimiter are padding
//   %{+a} appended to a     %{+a/2}    in this order %{*a} %{&a}  the name of a field, and its value
import { illegalArgument } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';

interface Key {
  readonly place: number;
  readonly modifier: string;
  readonly name: string;
  readonly order: number;
  readonly skipsPadding: boolean;
  /** The text between this key and the next. */
  readonly delimiter: string;
}

const KEY = /^([+?*&]?)(.*?)(?:\/(\d+))?(->)?$/s;

export class Dissector {
  private readonly prefix: string;
  private readonly keys: Key[] = [];
  /** By field, the places of the keys whose values it joins. */
  private readonly fields = new Map<string, number[]>();
  /** The places of each `*` key and its `&` key. */
  private readonly references: [name: number, value: number][];

  constructor(
    private readonly pattern: string,
    private readonly appendSeparator: string,
  ) {
    const parts = pattern.split(/%\{([^}]*)\}/);
    this.prefix = parts[0];
    for (let at = 1; at < parts.length; at += 2) this.keys.push(keyOf(parts[at], parts[at + 1], this.keys.length));
    if (this.keys.length === 0) throw this.fault('Unable to find any keys or delimiters.');
    for (const { modifier, name, place } of this.keys.toSorted((a, b) => a.order - b.order)) {
      if (name === '' || (modifier !== '' && modifier !== '+')) continue;
      const isAppended = this.keys.some((key) => key.name === name && key.modifier === '+');
      this.fields.set(name, isAppended ? [...(this.fields.get(name) ?? []), place] : [place]);
    }
    this.references = this.pairReferences();
  }

  get fixedNames(): string[] {
    return [...this.fields.keys()];
  }

  /** Undefined if the text does not fit the pattern. */
  match(text: string): [name: string, value: string][] | undefined {
    const values = this.cut(text);
    if (values === undefined) return undefined;
    const found: [string, string][] = [];
    for (const [name, places] of this.fields)
      found.push([name, places.map((place) => values[place]).join(this.appendSeparator)]);
    for (const [name, value] of this.references) found.push([values[name], values[value]]);
    return found;
  }

  private cut(text: string): string[] | undefined {
    if (!text.startsWith(this.prefix)) return undefined;
    const values: string[] = [];
    let at = this.prefix.length;
    for (const { delimiter, skipsPadding } of this.keys) {
      const end = delimiter === '' ? text.length : text.indexOf(delimiter, at);
      if (end < 0) return undefined;
      values.push(text.slice(at, end));
      at = end + delimiter.length;
      while (skipsPadding && delimiter !== '' && text.startsWith(delimiter, at)) at += delimiter.length;
    }
    return values;
  }

  private pairReferences(): [number, number][] {
    const [names, values] = ['*', '&'].map((modifier) => this.keys.filter((key) => key.modifier === modifier));
    const pairs = names.flatMap((name) =>
      values.filter((value) => value.name === name.name).map((value): [number, number] => [name.place, value.place]),
    );
    if (pairs.length === names.length && pairs.length === values.length) return pairs;
    throw this.fault("Found invalid key/reference associations: each '*<key>' needs one matching '&<key>'");
  }

  private fault(reason: string): PleiadError {
    return illegalArgument(`Unable to parse pattern: ${this.pattern} Reason: ${reason}`);
  }
}

function keyOf(text: string, delimiter: string, place: number): Key {
  const [, modifier, name, order = 0, padding] = KEY.exec(text) as RegExpExecArray;
  return { place, modifier, name, order: Number(order), skipsPadding: padding !== undefined, delimiter };
}
