import type { IndexDescription } from '#proto/v1/indices.js';
import { expandingTo, readTypedSelector } from '../../dialect/index-selector.js';
import { readFreshness } from '../../dialect/leader-params.js';
import type { Params, Route } from '../../route.js';

/** The work of a route that replies `{ "books": describe(books), ... }`. An index described as undefined is left out. */
export function describeIndices(
  params: Params,
  describe: (index: IndexDescription) => object | undefined,
  wildcardStates = ['open'],
): ReturnType<Route['prepare']> {
  const request = { indices: expandingTo(wildcardStates, readTypedSelector(params)), freshness: readFreshness(params) };
  return async (backend, call) => {
    const { indices } = await backend.indices.get(request, call);
    return { json: Object.fromEntries(indices.map((index) => [index.name, describe(index)])) };
  };
}
