import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Settings } from '#shared/settings/setting.js';
import type { TokenFilter } from './analyzer.js';
import type { Chain } from './chain.js';

/** Makes a char filter, tokenizer, filter or analyzer. Options that it does not read are refused. */
export type Factory<Component, Context = Settings> = (options: ObjectReader, context: Context) => Component;

export interface FilterContext {
  readonly settings: Settings;
  /** The chain as far as the filter before. */
  readonly upstream: Chain;
  /** Other filters, by their names, as one. */
  filters(names: readonly string[]): TokenFilter;
}

export type FilterFactory = Factory<TokenFilter, FilterContext>;
