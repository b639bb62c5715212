import { ask } from '../page/rest.js';

const FACET_TYPES = ['keyword', 'constant_keyword', 'boolean', 'ip'];
const TIME_TYPES = ['date', 'date_nanos'];
const FACETS_MAX = 12;

/** The fields that a search can be narrowed by. */
export interface Fields {
  readonly facets: readonly string[];
  /** The likeliest comes first. */
  readonly times: readonly string[];
}

interface Capabilities {
  readonly fields: Record<string, Record<string, { readonly aggregatable: boolean }>>;
}

export async function findFields(index: string, signal: AbortSignal): Promise<Fields> {
  const { fields } = await ask<Capabilities>(`/${encodeURIComponent(index)}/_field_caps?fields=*`, signal);
  const own = Object.keys(fields).filter((name) => !name.startsWith('_'));
  // A field may have another type in each index.
  const namesOf = (types: readonly string[]): string[] =>
    own.filter((name) => Object.entries(fields[name]).every(([type, can]) => can.aggregatable && types.includes(type)));
  return {
    facets: namesOf(FACET_TYPES).sort().slice(0, FACETS_MAX),
    // This order puts `@timestamp` before every letter.
    times: namesOf(TIME_TYPES).sort(),
  };
}

export async function findSearchableNames(signal: AbortSignal): Promise<string[]> {
  const kinds = await ask<Record<string, { name: string }[]>>('/_resolve/index/*', signal);
  return Object.values(kinds).flatMap((entries) => entries.map(({ name }) => name));
}
