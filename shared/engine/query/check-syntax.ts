import { hasType } from '#shared/errors/error.js';
import type { Json } from '#shared/json/json.js';
import { Settings } from '#shared/settings/setting.js';
import { compileMapping } from '../mapping/compile.js';
import { QueryContext, type SearchableShard } from './context.js';
import { parseQuery } from './registry.js';

/** Throws if a query is malformed. For a search that has no shard to parse it. */
export function checkQuerySyntax(json: Json | undefined): void {
  const empty: SearchableShard = {
    index: '',
    mapping: compileMapping({}, Settings.EMPTY),
    settings: Settings.EMPTY,
    leaves: [],
    nowMs: 0,
    checkpoint() {},
    get workspace(): never {
      throw new Error('a query on no terms needs no workspace');
    },
  };
  try {
    parseQuery(json, new QueryContext(empty));
  } catch (error) {
    // That it does not fit the empty mapping says nothing of its form.
    if (!hasType(error, 'query_shard_exception')) throw error;
  }
}
