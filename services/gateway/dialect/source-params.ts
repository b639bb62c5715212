import type { SourceFilter } from '#proto/v1/common.js';
import type { Params } from '../route.js';

/** `_source`, `_source_includes` and `_source_excludes`. Undefined if none is given. */
export function readSourceParams(params: Params): SourceFilter | undefined {
  const source = params.list('_source');
  const includes = params.list('_source_includes');
  const excludes = params.list('_source_excludes');
  if (source === undefined && includes === undefined && excludes === undefined) return undefined;

  const word = source?.join();
  const patterns = word === 'true' || word === 'false' ? undefined : source;
  return { disabled: word === 'false', includes: includes ?? patterns ?? [], excludes: excludes ?? [] };
}
