import type { IndexSelector } from '#proto/v1/common.js';
import type { Params } from '../route.js';

/** The indices named by the path part `name`, with the options that say how to resolve them. */
export function readIndexSelector(params: Params, name = 'index'): IndexSelector {
  return {
    expressions: params.list(name) ?? [],
    ignoreUnavailable: params.boolean('ignore_unavailable'),
    allowNoIndices: params.boolean('allow_no_indices'),
    expandWildcards: params.list('expand_wildcards') ?? [],
  };
}

/** For a route that reads, and has a typed path too. */
export function readTypedSelector(params: Params): IndexSelector {
  const selector = readIndexSelector(params);
  selector.types = params.string('type') || undefined;
  return selector;
}

/** For a route whose wildcards reach further than those of the call that it makes, unless the request says. */
export function expandingTo(states: readonly string[], selector: IndexSelector): IndexSelector {
  return selector.expandWildcards.length > 0 ? selector : { ...selector, expandWildcards: [...states] };
}
