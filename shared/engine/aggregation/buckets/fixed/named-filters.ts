import { isObject, type Json } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';

export interface NamedFilters {
  /** Sorted, as the reply has them. Undefined if the filters came as a list. */
  readonly names: readonly string[] | undefined;
  readonly filters: readonly Json[];
}

export function readFilters(options: ObjectReader): NamedFilters {
  const given = options.value('filters') ?? options.missing('filters');
  if (typeof given !== 'object') throw options.error('[filters] must be an object or a list');
  const names = isObject(given) ? Object.keys(given).sort() : undefined;
  const filters = isObject(given) ? names!.map((name) => given[name] ?? null) : options.list('filters');
  if (filters.length === 0) throw options.error('[filters] cannot be empty.');
  return { names, filters };
}
