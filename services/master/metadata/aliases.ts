import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { Alias } from '#proto/v1/names.js';
import { dataStreamOf, indexGroups } from '#shared/cluster/names/index-groups.js';
import { invalidAliasName, validateAliasName } from '#shared/cluster/names/index-names.js';
import { withIndex } from '#shared/cluster/state.js';
import { checkQuerySyntax } from '#shared/engine/query/check-syntax.js';
import { lookupsIn } from '#shared/engine/query/term-level/terms-lookup.js';
import { illegalArgument, indexNotFound } from '#shared/errors/common.js';
import { asPleiadError, PleiadError } from '#shared/errors/error.js';
import type { Json } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';

/** Every node holds each filter, and every search through the alias carries it. */
const FILTER_CHARS_MAX = 1 << 20;

/** Adds the aliases to an index of `state`, over any of the same names. Throws unless the result is valid. */
export function withAliases(state: ClusterState, indexName: string, aliases: ReadonlyMap<string, Alias>): ClusterState {
  const index = state.indices.get(indexName);
  if (index === undefined) throw indexNotFound(indexName);
  for (const [name, alias] of aliases) {
    validateAlias(name, alias);
    checkCanTake(state, index, name);
  }
  const next = withIndex(state, { ...index, aliases: new Map([...index.aliases, ...aliases]) });
  for (const name of aliases.keys()) checkMembersAgree(next, name);
  return next;
}

/** All that can be told without an index, as of an alias in a template. */
export function validateAlias(name: string, { filter, indexRouting }: Alias): void {
  validateAliasName(name);
  if (indexRouting?.includes(',')) {
    throw illegalArgument(`alias [${name}] has several index routing values associated with it`);
  }
  if (filter.length > FILTER_CHARS_MAX) {
    throw illegalArgument(`the filter of alias [${name}] is longer than [${FILTER_CHARS_MAX}] characters`);
  }
  try {
    if (filter !== '') checkFilterSyntax(parseExact(filter));
  } catch (error) {
    throw illegalArgument(`failed to parse filter for alias [${name}]`, asPleiadError(error));
  }
}

/** Throws if the name is taken, or the index can have no alias. */
export function checkCanTake(state: ClusterState, index: IndexState, name: string): void {
  if (state.indices.has(name) || state.dataStreams.has(name)) {
    throw invalidAliasName(name, 'an index or data stream exists with the same name as the alias');
  }
  const stream = dataStreamOf(state, index.name);
  if (stream !== undefined) {
    throw illegalArgument(
      `The provided index [${index.name}] is a backing index belonging to data stream [${stream.name}]. ` +
        "Data streams and their backing indices don't support aliases.",
    );
  }
}

/** An alias has at most one write index, and is hidden on all of its indices or on none. */
export function checkMembersAgree(state: ClusterState, name: string): void {
  const members = indexGroups(state).get(name)?.indices ?? [];
  const namesWhere = (test: (alias: Alias | undefined) => boolean): string[] =>
    members.filter((index) => test(index.aliases.get(name))).map((index) => index.name);

  const writers = namesWhere((alias) => alias?.isWriteIndex === true);
  if (writers.length > 1) throw contradiction(`alias [${name}] has more than one write index [${writers.join()}]`);
  const hidden = namesWhere((alias) => alias?.isHidden === true);
  const shown = namesWhere((alias) => alias?.isHidden !== true);
  if (hidden.length === 0 || shown.length === 0) return;
  throw contradiction(
    `alias [${name}] has is_hidden set to true on indices [${hidden.join()}] but does not have is_hidden set to ` +
      `true on indices [${shown.join()}]; alias must have the same is_hidden setting on all indices`,
  );
}

/** Its lookups are made by each search. */
function checkFilterSyntax(filter: Json): void {
  for (const { query, field } of lookupsIn(filter)) query[field] = [];
  checkQuerySyntax(filter);
}

/** Elasticsearch gives this type with status 500, which invites a retry that cannot succeed. */
function contradiction(reason: string): PleiadError {
  return new PleiadError(400, 'illegal_state_exception', reason);
}
