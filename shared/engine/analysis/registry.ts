import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Analyzer, Factory, TokenFilter, Tokenizer } from './analyzer.js';
import { StandardAnalyzer } from './analyzers/standard.js';
import { Chain } from './chain.js';
import { lowercaseFilter } from './filters/lowercase.js';
import { letterTokenizer, whitespaceTokenizer } from './tokenizers/character-runs.js';
import { keywordTokenizer } from './tokenizers/keyword.js';
import { standardTokenizer } from './tokenizers/standard.js';
import { readTokenLength } from './tokenizers/token-length.js';

/** The components of one kind, by the names of their types. */
class Registry<Component> {
  private readonly factories: ReadonlyMap<string, Factory<Component>>;
  private readonly withDefaults = new Map<string, Component>();

  constructor(
    private readonly kind: string,
    factories: Record<string, Factory<Component>>,
  ) {
    this.factories = new Map(Object.entries(factories));
  }

  has(type: string): boolean {
    return this.factories.has(type);
  }

  /** Takes a type's name, or an object with a `type` and its options. */
  resolve(definition: Json): Component {
    if (typeof definition !== 'string') return this.create(definition);
    const component = this.withDefaults.get(definition) ?? this.create({ type: definition });
    this.withDefaults.set(definition, component);
    return component;
  }

  private create(definition: Json): Component {
    if (!isObject(definition)) throw illegalArgument(`[${this.kind}] must be a name or an object`);
    const options = new ObjectReader(this.kind, definition, illegalArgument);
    const type = options.string('type') ?? options.missing('type');
    const factory = this.factories.get(type);
    if (factory === undefined) throw illegalArgument(`failed to find ${this.kind} [${type}]`);
    const component = factory(options);
    options.finish();
    return component;
  }
}

export const tokenizers = new Registry<Tokenizer>('tokenizer', {
  keyword: () => keywordTokenizer,
  letter: () => letterTokenizer,
  standard: (options) => standardTokenizer(readTokenLength(options)),
  whitespace: (options) => whitespaceTokenizer(readTokenLength(options)),
});

export const tokenFilters = new Registry<TokenFilter>('filter', {
  lowercase: () => lowercaseFilter,
});

export const analyzers: Registry<Analyzer> = new Registry<Analyzer>('analyzer', {
  default: () => analyzers.resolve('standard'),
  keyword: () => new Chain(keywordTokenizer),
  simple: () => new Chain(letterTokenizer, [lowercaseFilter]),
  standard: () => new StandardAnalyzer(),
  whitespace: () => new Chain(tokenizers.resolve('whitespace')),
});
