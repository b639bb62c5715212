// The parts of a stored document that a get or a search asked for.
import type { JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { filterSource } from '#shared/json/path-filter.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { NESTED_STORED } from '../segment/metadata-fields.js';
import type { StoredDocument } from '../segment/stored/record.js';
import type { SourcePatterns } from '../search/search-spec.js';

/** Undefined if the mapping keeps no source. */
export function selectSource({ source }: StoredDocument, { includes, excludes }: SourcePatterns): Buffer | undefined {
  if (source.length === 0) return undefined;
  return includes.length + excludes.length === 0 ? source : filterSource(source, includes, excludes);
}

/** Undefined if the document has none of the fields. */
export function storedFieldsMatching({ fields }: StoredDocument, patterns: readonly string[]): JsonObject | undefined {
  if (fields === undefined) return undefined;
  const matchers = patterns.map((pattern) => wildcardMatcher(pattern));
  const wanted = Object.entries(parseExact(fields) as JsonObject).filter(
    ([name]) => name !== NESTED_STORED && matchers.some((is) => is(name)),
  );
  return wanted.length === 0 ? undefined : Object.fromEntries(wanted);
}
