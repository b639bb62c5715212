import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { type AliasAction, AliasActionKind } from '#proto/v1/aliases.js';
import { IndexSelector } from '#proto/v1/common.js';
import { Alias } from '#proto/v1/names.js';
import { aliasMatcher, requiredAliases } from '#shared/cluster/names/alias-patterns.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveDatesIn } from '#shared/cluster/names/date-math-names.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { withIndices } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { checkCanTake, checkMembersAgree, validateAlias } from './aliases.js';
import { deleteIndices } from './delete-index.js';

/** Wildcards multiply, and the leader does nothing else meanwhile. */
const ADDITIONS_MAX = 100_000;

/** Only the outcome has to be valid, so the write index can pass from one index to another in any order. */
export function updateAliases(state: ClusterState, asked: readonly AliasAction[], nowMs: number): ClusterState {
  if (asked.length === 0) throw validationFailed('Must specify at least one alias action');
  asked.forEach(checkComplete);
  const actions = asked.map((action) => withDatesResolved(action, nowMs));
  const doomed = actions.filter(({ kind }) => kind === AliasActionKind.REMOVE_INDEX).map(selectorOf);
  const remaining = doomed.reduce(deleteIndices, state);

  const draft = new AliasDraft(remaining);
  const missed: string[] = [];
  for (const action of actions) {
    if (action.kind === AliasActionKind.ADD) add(draft, remaining, action);
    if (action.kind === AliasActionKind.REMOVE && !remove(draft, state, action) && action.mustExist === undefined) {
      missed.push(...action.names);
    }
  }
  const next = draft.finish();
  if (next === state && missed.length > 0) throw aliasesNotFound(missed);
  return next;
}

function add(draft: AliasDraft, state: ClusterState, action: AliasAction): void {
  const { names, alias = Alias.create() } = action;
  for (const name of names) validateAlias(name, alias);
  for (const index of indicesOf(state, action, ['open'])) {
    for (const name of names) draft.add(index, name, alias);
  }
}

/** Returns whether there was anything to remove. `state` still has the indices that the request deletes. */
function remove(draft: AliasDraft, state: ClusterState, action: AliasAction): boolean {
  const matches = aliasMatcher(action.names);
  const removed = new Set(
    indicesOf(state, action, ['open', 'closed']).flatMap((index) => draft.remove(index, matches)),
  );
  const missing =
    removed.size === 0 ? action.names : requiredAliases(action.names).filter((name) => !removed.has(name));
  if (action.mustExist === true && missing.length > 0) throw aliasesNotFound(missing);
  return removed.size > 0;
}

/** The aliases of the indices that the actions have touched so far. */
class AliasDraft {
  private readonly edited = new Map<IndexState, Map<string, Alias>>();
  private readonly added = new Set<string>();
  private additions = 0;

  constructor(private readonly state: ClusterState) {}

  add(index: IndexState, name: string, alias: Alias): void {
    if (++this.additions > ADDITIONS_MAX) throw illegalArgument(`a request adds at most [${ADDITIONS_MAX}] aliases`);
    checkCanTake(this.state, index, name);
    this.edit(index).set(name, alias);
    this.added.add(name);
  }

  /** Returns the names that it removed. */
  remove(index: IndexState, matches: (name: string) => boolean): string[] {
    const names = [...(this.edited.get(index) ?? index.aliases).keys()].filter(matches);
    for (const name of names) this.edit(index).delete(name);
    return names;
  }

  finish(): ClusterState {
    const kept = [...this.edited].filter(([{ name }]) => this.state.indices.has(name));
    const next = withIndices(
      this.state,
      kept.map(([index, aliases]) => ({ ...index, aliases })),
    );
    for (const name of this.added) checkMembersAgree(next, name);
    return next;
  }

  private edit(index: IndexState): Map<string, Alias> {
    let aliases = this.edited.get(index);
    if (aliases === undefined) {
      checkBlocks(this.state, index, 'metadata_write');
      this.edited.set(index, (aliases = new Map(index.aliases)));
    }
    return aliases;
  }
}

function checkComplete({ kind, indices, names }: AliasAction): void {
  if (kind === AliasActionKind.UNSPECIFIED) throw validationFailed('an alias action needs a kind');
  if (indices.length === 0) throw illegalArgument('One of [index] or [indices] is required');
  if (kind !== AliasActionKind.REMOVE_INDEX && names.length === 0) {
    throw illegalArgument('One of [alias] or [aliases] is required');
  }
  if (indices.includes('')) throw illegalArgument("[index] can't be empty string");
  if (names.includes('')) throw illegalArgument("[alias] can't be empty string");
}

function withDatesResolved(action: AliasAction, nowMs: number): AliasAction {
  const resolve = (expression: string): string => resolveDatesIn(expression, nowMs);
  return { ...action, indices: action.indices.map(resolve), names: action.names.map(resolve) };
}

function selectorOf({ indices }: AliasAction): IndexSelector {
  return IndexSelector.create({ expressions: indices, allowNoIndices: false });
}

function indicesOf(state: ClusterState, action: AliasAction, expandWildcards: string[]): IndexState[] {
  return resolveIndices(state, selectorOf(action), { expandWildcards, ignores: ['alias', 'data_stream'] });
}

function aliasesNotFound(names: readonly string[]): PleiadError {
  const details = { 'resource.type': 'aliases', 'resource.id': names.join() };
  return new PleiadError(404, 'aliases_not_found_exception', `aliases [${names.join(', ')}] missing`, { details });
}
