import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { illegalArgument, indexNotFound } from '../../errors/common.js';
import { PleiadError } from '../../errors/error.js';
import { hiddenSetting } from '../../settings/index-settings.js';
import { wildcardMatcher } from '../../text/wildcard.js';
import { type IndexGroup, indexGroups } from './index-groups.js';
import { answersTo } from '../mapping-types.js';
import { scopeMatcher } from './name-scope.js';
import { indexSettings } from '../state.js';

/** What an API does where the request does not say. Most refuse a missing name, and allow an empty wildcard. */
export interface SelectorDefaults {
  readonly ignoreUnavailable?: boolean;
  readonly allowNoIndices?: boolean;
  readonly expandWildcards?: readonly string[];
  /** For an API that needs open indices: a closed one is then unavailable. */
  readonly forbidClosed?: boolean;
  /** The kinds of name that the API does not follow. Wildcards pass over them, and to name one is an error. */
  readonly ignores?: readonly IndexGroup['kind'][];
}

const WILDCARD_STATES = ['open', 'closed', 'hidden', 'none', 'all'];
const FORBIDDEN_CHARACTERS = [' ', '"', '*', '\\', '<', '|', ',', '>', '/', '?'];
const NAME_BYTES_MAX = 255;

/** Each index once, in the order of the expressions; those of one wildcard by name. */
export function resolveIndices(
  state: ClusterState,
  selector: IndexSelector | undefined,
  defaults: SelectorDefaults = {},
): IndexState[] {
  return [...resolveNames(state, selector, defaults).keys()];
}

/** The selected indices, each with the names that led to it: its own, its aliases' or its data stream's. */
export function resolveNames(
  state: ClusterState,
  selector: IndexSelector | undefined,
  defaults: SelectorDefaults = {},
): Map<IndexState, string[]> {
  const { ignoreUnavailable, allowNoIndices, expressions } = optionsOf(selector, defaults);
  // To ask for everything is to ask for the indices themselves: an alias neither reveals a hidden one nor filters it.
  const wantsAll = expressions.length === 1 && (expressions[0] === '_all' || expressions[0] === '*');
  const followed: SelectorDefaults =
    wantsAll && selector?.within === undefined
      ? { ...defaults, ignores: [...(defaults.ignores ?? []), 'alias'] }
      : defaults;

  const selected = new Map<IndexState, string[]>();
  for (const { name, index } of matchNames(state, selector, followed)) {
    if (!index.closed || !defaults.forbidClosed) selected.set(index, [...(selected.get(index) ?? []), name]);
    else if (!ignoreUnavailable) throw indexClosed(index);
  }
  if (selected.size === 0 && !allowNoIndices) throw indexNotFound(expressions.join(','));
  return selected;
}

/** Each way in which the selector leads to an index. */
export function matchNames(
  state: ClusterState,
  selector: IndexSelector | undefined,
  defaults: SelectorDefaults,
): Match[] {
  const options = optionsOf(selector, defaults);
  const inScope = selector?.within === undefined ? anyName : scopeMatcher(state, selector.within);
  let matches: Match[] = [];
  let wildcardSeen = false;
  for (const expression of options.expressions) {
    if (wildcardSeen && expression.startsWith('-')) {
      const excludes = wildcardMatcher(expression.slice(1));
      matches = matches.filter(({ name, index }) => !excludes(name) && !excludes(index.name));
    } else {
      wildcardSeen ||= isWildcard(expression);
      const find = isWildcard(expression) ? expand : lookUp;
      for (const match of find(state, expression, options, inScope)) matches.push(match);
    }
  }
  const types = selector?.types?.split(',');
  return types === undefined ? matches : matches.filter(({ index }) => types.some((type) => answersTo(index, type)));
}

export function isWildcard(expression: string): boolean {
  return expression === '_all' || expression.includes('*');
}

export function indexClosed({ name, uuid }: IndexState): PleiadError {
  return new PleiadError(400, 'index_closed_exception', 'closed', { details: { index_uuid: uuid, index: name } });
}

export function matchesGroup({ kind, name }: IndexGroup): PleiadError {
  const what = kind === 'alias' ? 'an alias' : 'a data stream';
  return illegalArgument(
    `The provided expression [${name}] matches ${what}, specify the corresponding concrete indices instead.`,
  );
}

interface Match {
  readonly name: string;
  readonly index: IndexState;
}

type NameTest = (name: string) => boolean;

const anyName: NameTest = () => true;

interface Options extends Required<Omit<SelectorDefaults, 'forbidClosed'>> {
  readonly expressions: readonly string[];
}

function optionsOf(selector: IndexSelector | undefined, defaults: SelectorDefaults): Options {
  const states = selector?.expandWildcards ?? [];
  const unknown = states.find((state) => !WILDCARD_STATES.includes(state));
  if (unknown !== undefined) throw illegalArgument(`No valid expand wildcard value [${unknown}]`);
  return {
    expressions: selector === undefined || selector.expressions.length === 0 ? ['_all'] : selector.expressions,
    ignoreUnavailable: selector?.ignoreUnavailable ?? defaults.ignoreUnavailable ?? false,
    allowNoIndices: selector?.allowNoIndices ?? defaults.allowNoIndices ?? true,
    expandWildcards: states.length > 0 ? states : (defaults.expandWildcards ?? ['open']),
    ignores: defaults.ignores ?? [],
  };
}

function lookUp(
  state: ClusterState,
  name: string,
  { ignoreUnavailable, ignores }: Options,
  inScope: NameTest,
): Match[] {
  if (!inScope(name)) {
    if (ignoreUnavailable) return [];
    throw indexNotFound(name);
  }
  const index = state.indices.get(name);
  if (index !== undefined) return [{ name, index }];
  const group = indexGroups(state).get(name);
  if (group !== undefined && !ignores.includes(group.kind)) return membersOf(group);
  if (name.startsWith('_')) throw invalidName(name, "must not start with '_'.");
  if (ignoreUnavailable) return [];
  throw group === undefined ? indexNotFound(name) : matchesGroup(group);
}

function expand(
  state: ClusterState,
  pattern: string,
  { expandWildcards, allowNoIndices, ignores }: Options,
  inScope: NameTest,
): Match[] {
  const expandsTo = (kind: string): boolean => expandWildcards.includes(kind) || expandWildcards.includes('all');
  const fits = wildcardMatcher(pattern === '_all' ? '*' : pattern);
  // A pattern that starts with a dot is taken to mean the hidden names that do.
  const showsHidden = expandsTo('hidden') || pattern.startsWith('.');
  const indices = [...state.indices.values()].filter(
    (index) => fits(index.name) && (showsHidden || !indexSettings(index).get(hiddenSetting)),
  );
  const groups = [...indexGroups(state).values()].filter(
    ({ kind, name, hidden }) => !ignores.includes(kind) && fits(name) && (showsHidden || !hidden),
  );
  const matches = [...indices.map((index) => ({ name: index.name, index })), ...groups.flatMap(membersOf)]
    .filter(({ name, index }) => inScope(name) && expandsTo(index.closed ? 'closed' : 'open'))
    .sort((a, b) => (a.index.name < b.index.name ? -1 : 1));
  if (matches.length === 0 && !allowNoIndices) throw indexNotFound(pattern);
  return matches;
}

function membersOf({ name, indices }: IndexGroup): Match[] {
  return indices.map((index) => ({ name, index }));
}

/** Throws unless a new index may have this name. */
export function validateIndexName(name: string): void {
  const problem = problemWith(name) ?? (name === name.toLowerCase() ? undefined : 'must be lowercase');
  if (problem !== undefined) throw invalidName(name, problem);
}

export function validateAliasName(name: string): void {
  const problem = problemWith(name);
  if (problem !== undefined) throw invalidAliasName(name, problem);
}

export function invalidAliasName(name: string, problem: string): PleiadError {
  return new PleiadError(400, 'invalid_alias_name_exception', `Invalid alias name [${name}]: ${problem}`);
}

function problemWith(name: string): string | undefined {
  if (name === '') return 'must not be empty';
  if (FORBIDDEN_CHARACTERS.some((character) => name.includes(character))) {
    return `must not contain the following characters [${FORBIDDEN_CHARACTERS.join(', ')}]`;
  }
  if (name.includes('#')) return "must not contain '#'";
  if (name.includes(':')) return "must not contain ':'";
  if (/^[_+-]/.test(name)) return "must not start with '_', '-', or '+'";
  if (name === '.' || name === '..') return "must not be '.' or '..'";
  if (!name.isWellFormed()) return 'must be valid Unicode';
  const bytes = Buffer.byteLength(name);
  return bytes > NAME_BYTES_MAX ? `index name is too long, (${bytes} > ${NAME_BYTES_MAX})` : undefined;
}

function invalidName(name: string, problem: string): PleiadError {
  const details = { index_uuid: '_na_', index: name };
  return new PleiadError(400, 'invalid_index_name_exception', `Invalid index name [${name}], ${problem}`, { details });
}
