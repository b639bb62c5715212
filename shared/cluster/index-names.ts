import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { illegalArgument, indexNotFound } from '../errors/common.js';
import { PleiadError } from '../errors/error.js';
import { hiddenSetting } from '../settings/index-settings.js';
import { wildcardMatcher } from '../text/wildcard.js';
import { indexGroups } from './index-groups.js';
import { indexSettings } from './state.js';

/** What an API does where the request does not say. Most refuse a missing name, and allow an empty wildcard. */
export interface SelectorDefaults {
  readonly ignoreUnavailable?: boolean;
  readonly allowNoIndices?: boolean;
  readonly expandWildcards?: readonly string[];
  /** For an API that needs open indices: a closed one is then unavailable. */
  readonly forbidClosed?: boolean;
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
  const ignoreUnavailable = selector?.ignoreUnavailable ?? defaults.ignoreUnavailable ?? false;
  const allowNoIndices = selector?.allowNoIndices ?? defaults.allowNoIndices ?? true;
  const states = wildcardStates(selector?.expandWildcards ?? [], defaults);
  const expressions = selector === undefined || selector.expressions.length === 0 ? ['_all'] : selector.expressions;

  let matches: Match[] = [];
  let wildcardSeen = false;
  for (const expression of expressions) {
    if (wildcardSeen && expression.startsWith('-')) {
      const excludes = wildcardMatcher(expression.slice(1));
      matches = matches.filter(({ name, index }) => !excludes(name) && !excludes(index.name));
    } else if (isWildcard(expression)) {
      wildcardSeen = true;
      const expanded = expand(state, expression === '_all' ? '*' : expression, states);
      if (expanded.length === 0 && !allowNoIndices) throw indexNotFound(expression);
      matches = matches.concat(expanded);
    } else {
      const named = lookUp(state, expression);
      if (named.length === 0 && expression.startsWith('_')) throw invalidName(expression, "must not start with '_'.");
      if (named.length === 0 && !ignoreUnavailable) throw indexNotFound(expression);
      matches = matches.concat(named);
    }
  }

  const selected = new Map<IndexState, string[]>();
  for (const { name, index } of matches) {
    if (!index.closed || !defaults.forbidClosed) selected.set(index, [...(selected.get(index) ?? []), name]);
    else if (!ignoreUnavailable) throw indexClosed(index);
  }
  if (selected.size === 0 && !allowNoIndices) throw indexNotFound(expressions.join(','));
  return selected;
}

export function isWildcard(expression: string): boolean {
  return expression === '_all' || expression.includes('*');
}

export function indexClosed({ name, uuid }: IndexState): PleiadError {
  return new PleiadError(400, 'index_closed_exception', 'closed', { details: { index_uuid: uuid, index: name } });
}

interface Match {
  readonly name: string;
  readonly index: IndexState;
}

function wildcardStates(requested: readonly string[], defaults: SelectorDefaults): readonly string[] {
  const unknown = requested.find((state) => !WILDCARD_STATES.includes(state));
  if (unknown !== undefined) throw illegalArgument(`No valid expand wildcard value [${unknown}]`);
  return requested.length > 0 ? requested : (defaults.expandWildcards ?? ['open']);
}

function lookUp(state: ClusterState, name: string): Match[] {
  const own = state.indices.get(name);
  const indices = own === undefined ? (indexGroups(state).get(name)?.indices ?? []) : [own];
  return indices.map((index) => ({ name, index }));
}

function expand(state: ClusterState, pattern: string, states: readonly string[]): Match[] {
  const expandsTo = (kind: string): boolean => states.includes(kind) || states.includes('all');
  const fits = wildcardMatcher(pattern);
  // A pattern that starts with a dot is taken to mean the hidden names that do.
  const showsHidden = expandsTo('hidden') || pattern.startsWith('.');
  const indices = [...state.indices.values()].filter(
    (index) => fits(index.name) && (showsHidden || !indexSettings(index).get(hiddenSetting)),
  );
  const groups = [...indexGroups(state).values()].filter(({ name, hidden }) => fits(name) && (showsHidden || !hidden));
  return [...indices, ...groups]
    .flatMap(({ name }) => lookUp(state, name))
    .filter(({ index }) => expandsTo(index.closed ? 'closed' : 'open'))
    .sort((a, b) => (a.index.name < b.index.name ? -1 : 1));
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
