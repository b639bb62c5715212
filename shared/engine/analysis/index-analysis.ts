import { LRUCache } from 'lru-cache';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { nest } from '#shared/settings/flatten.js';
import type { Settings } from '#shared/settings/setting.js';
import type { CharFilter, TokenFilter, Tokenizer } from './analyzer.js';
import { ANALYZERS, NORMALIZERS } from './analyzers/registry.js';
import { Chain, type Recipe } from './chain.js';
import { CHAR_FILTERS } from './char-filters/registry.js';
import type { FilterContext } from './factory.js';
import { inSeries } from './filters/kinds.js';
import { TOKEN_FILTERS } from './filters/registry.js';
import { Registry } from './registry.js';
import { analysisLimits, analysisSetting } from './settings.js';
import { keywordTokenizer } from './tokenizers/keyword.js';
import { TOKENIZERS } from './tokenizers/registry.js';

/** In one chain, with those that other filters name. So a filter that names itself comes to an end too. */
const FILTERS_MAX = 100;

/** Every new field compiles a mapping anew, and a long list of synonyms is slow to read. */
const byDefinitions = new LRUCache<string, IndexAnalysis>({
  max: 100,
  maxSize: 16 * 2 ** 20,
  sizeCalculation: (_, key) => key.length,
});
const bySettings = new WeakMap<Settings, IndexAnalysis>();

export function analysisOf(settings: Settings): IndexAnalysis {
  let analysis = bySettings.get(settings);
  if (analysis !== undefined) return analysis;
  const limits = Object.values(analysisLimits).map((limit) => settings.get(limit));
  const key = JSON.stringify([limits, [...settings.under(analysisSetting.key)]]);
  analysis = byDefinitions.get(key) ?? new IndexAnalysis(settings);
  byDefinitions.set(key, analysis);
  bySettings.set(settings, analysis);
  return analysis;
}

/** The analyzers and normalizers that an index's settings define, and the built-in ones. Each is made when first named. */
export class IndexAnalysis {
  private readonly charFilters: Registry<CharFilter, Settings>;
  private readonly tokenizers: Registry<Tokenizer, Settings>;
  private readonly filters: Registry<TokenFilter, FilterContext>;
  readonly analyzers: Chains;
  readonly normalizers: Chains;

  constructor(private readonly settings: Settings) {
    const own = new ObjectReader('index.analysis', nest(settings.under(analysisSetting.key)), illegalArgument);
    this.charFilters = new Registry('char_filter', CHAR_FILTERS, own.object('char_filter'));
    this.tokenizers = new Registry('tokenizer', TOKENIZERS, own.object('tokenizer'));
    this.filters = new Registry('filter', TOKEN_FILTERS, own.object('filter'));
    this.analyzers = new Chains(new Registry('analyzer', ANALYZERS, own.object('analyzer')), this);
    this.normalizers = new Chains(new Registry('normalizer', NORMALIZERS, own.object('normalizer')), this);
    own.finish();
  }

  /** Throws if any definition is not valid, whether a field uses it or not. */
  validate(): void {
    for (const name of this.charFilters.ownNames) this.charFilters.create(name, this.settings);
    for (const name of this.tokenizers.ownNames) this.tokenizers.create(name, this.settings);
    for (const name of this.filters.ownNames) this.chain({ charFilters: [], tokenizer: 'whitespace', filters: [name] });
    for (const chains of [this.analyzers, this.normalizers]) {
      for (const name of chains.registry.ownNames) chains.get(name);
    }
  }

  /** One whose parts the user chose, and `_analyze` therefore explains. */
  customChain(recipe: Recipe): Chain {
    return Object.assign(this.chain(recipe), { recipe });
  }

  chain(recipe: Recipe): Chain {
    if (recipe.charFilters.length > FILTERS_MAX) throw tooManyFilters();
    const { settings } = this;
    const charFilters = recipe.charFilters.map((reference) => this.charFilters.create(reference, settings));
    const tokenizer =
      recipe.tokenizer === undefined ? keywordTokenizer : this.tokenizers.create(recipe.tokenizer, settings);

    let filterCount = 0;
    const createFilters = (references: readonly Json[], before: readonly TokenFilter[]): TokenFilter[] => {
      const created: TokenFilter[] = [];
      for (const reference of references) {
        if (++filterCount > FILTERS_MAX) throw tooManyFilters();
        const upstream = new Chain(tokenizer, [...before, ...created], charFilters);
        const filters = (names: readonly string[]): TokenFilter => inSeries(createFilters(names, upstream.filters));
        created.push(this.filters.create(reference, { settings, upstream, filters }));
      }
      return created;
    };

    const chain = new Chain(tokenizer, createFilters(recipe.filters, []), charFilters);
    if (recipe.tokenizer === undefined) checkNormalizer(chain, recipe);
    return chain;
  }
}

class Chains {
  private readonly made = new Map<string, Chain>();

  constructor(
    readonly registry: Registry<Chain, IndexAnalysis>,
    private readonly analysis: IndexAnalysis,
  ) {}

  /** Throws if there is none of that name. */
  get(name: string): Chain {
    const chain = this.made.get(name) ?? this.registry.create(name, this.analysis);
    this.made.set(name, chain);
    return chain;
  }
}

export function nameOf(reference: Json): string {
  return isObject(reference) ? `__anonymous__${reference.type}` : String(reference);
}

function checkNormalizer(chain: Chain, recipe: Recipe): void {
  const charFilter = recipe.charFilters.find((_, i) => chain.charFilters[i].needsContext);
  if (charFilter !== undefined)
    throw illegalArgument(`Custom normalizer may not use char filter [${nameOf(charFilter)}]`);
  const filter = recipe.filters.find((_, i) => chain.filters[i].normalize === undefined);
  if (filter !== undefined) throw illegalArgument(`Custom normalizer may not use filter [${nameOf(filter)}]`);
}

function tooManyFilters(): Error {
  return illegalArgument(`an analyzer may have at most ${FILTERS_MAX} filters, and no filter may name itself`);
}
