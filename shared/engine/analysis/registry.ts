import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Factory } from './factory.js';

/** Spellings that Elasticsearch 7 still takes. */
const OLD_NAMES = new Map([
  ['edgeNGram', 'edge_ngram'],
  ['nGram', 'ngram'],
  ['PathHierarchy', 'path_hierarchy'],
]);

/** The components of one kind that an index can name: its own, and the built-in types with their defaults. */
export class Registry<Component, Context> {
  constructor(
    private readonly kind: string,
    private readonly factories: Readonly<Record<string, Factory<Component, Context>>>,
    private readonly definitions: JsonObject = {},
  ) {}

  get ownNames(): string[] {
    return Object.keys(this.definitions);
  }

  isOwn(name: string): boolean {
    return Object.hasOwn(this.definitions, name);
  }

  has(name: string): boolean {
    return this.isOwn(name) || this.factoryOf(name) !== undefined;
  }

  /** Takes a name, or an object with a `type` and its options. */
  create(reference: Json, context: Context): Component {
    if (isObject(reference)) return this.build(this.kind, reference, context);
    if (typeof reference !== 'string') throw illegalArgument(`[${this.kind}] must be a name or an object`);
    if (!this.has(reference)) throw illegalArgument(`failed to find ${this.kind} [${reference}]`);
    return this.build(reference, this.isOwn(reference) ? this.definitions[reference] : { type: reference }, context);
  }

  private build(name: string, definition: Json | undefined, context: Context): Component {
    const options = new ObjectReader(name, definition, illegalArgument);
    const type = options.string('type') ?? (this.factoryOf('custom') ? 'custom' : options.missing('type'));
    const factory = this.factoryOf(type);
    if (factory === undefined) throw illegalArgument(`Unknown ${this.kind} type [${type}] for [${name}]`);
    const file = options.remainingKeys().find((key) => key.endsWith('_path'));
    if (file !== undefined) throw options.error(`[${file}] is not supported: list the entries in the settings`);
    const component = factory(options, context);
    options.finish();
    return component;
  }

  private factoryOf(type: string): Factory<Component, Context> | undefined {
    const current = OLD_NAMES.get(type) ?? type;
    return Object.hasOwn(this.factories, current) ? this.factories[current] : undefined;
  }
}
