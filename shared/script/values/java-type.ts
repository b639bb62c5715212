import type { Value } from './value.js';

/** What returns nothing gives a script null. */
export type Method<Self = never> = (self: Self, ...args: Value[]) => Value | void;
/** Overloads differ in how many parameters they declare, as they must in Painless. */
export type Methods<Self> = Readonly<Record<string, Method<Self> | readonly Method<Self>[]>>;

/** A class as scripts see it. */
export class JavaType {
  private readonly methods = new Map<string, Method>();

  /** `names` has its own name, then those of the classes and interfaces that it is an instance of. */
  constructor(readonly names: readonly string[]) {}

  get name(): string {
    return this.names[0];
  }

  define<Self>(methods: Methods<Self>): this {
    for (const [name, overloads] of Object.entries(methods)) {
      for (const method of [overloads].flat()) this.defineOne(name, method.length - 1, method);
    }
    return this;
  }

  defineOne<Self>(name: string, arity: number, method: Method<Self>): void {
    this.methods.set(`${name}/${arity}`, method);
  }

  /** Takes the methods of another type that it lacks. They work on what `view` makes of an instance. */
  borrow<Self>(other: JavaType, view: (self: Self) => Value): this {
    for (const [signature, method] of other.methods) {
      const borrowed: Method<Self> = (self, ...args) => method(view(self) as never, ...args);
      if (!this.methods.has(signature)) this.methods.set(signature, borrowed);
    }
    return this;
  }

  method(name: string, arity: number): Method<Value> | undefined {
    return this.methods.get(`${name}/${arity}`) as Method<Value> | undefined;
  }
}
