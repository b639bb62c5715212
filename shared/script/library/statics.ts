import type { Lambda, Value } from '../values/value.js';

/** What a class offers without an instance. Its constructors have the name `new`. */
export interface Statics {
  readonly constants?: Readonly<Record<string, Value>>;
  /** Overloads differ in how many parameters they declare. */
  readonly methods?: Readonly<Record<string, Lambda | readonly Lambda[]>>;
}

/** By the class's name. Some take a library to set up, so each is made when a script first names a member. */
export type Classes = Readonly<Record<string, () => Statics>>;

export function withoutStatics(names: string): Classes {
  return Object.fromEntries(names.split(' ').map((name) => [name, () => ({})]));
}
