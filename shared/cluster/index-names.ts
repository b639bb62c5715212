import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { illegalArgument, indexNotFound } from '../errors/common.js';
import { PleiadError } from '../errors/error.js';
import { hiddenSetting } from '../settings/index-settings.js';
import { wildcardMatcher } from '../text/wildcard.js';
import { indexSettings } from './state.js';

/** What an API does where the request does not say. Most refuse a missing name, and allow an empty wildcard. */
export interface SelectorDefaults {
  readonly ignoreUnavailable?: boolean;
  readonly allowNoIndices?: boolean;
  readonly expandWildcards?: readonly string[];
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
  const ignoreUnavailable = selector?.ignoreUnavailable ?? defaults.ignoreUnavailable ?? false;
  const allowNoIndices = selector?.allowNoIndices ?? defaults.allowNoIndices ?? true;
  const states = wildcardStates(selector?.expandWildcards ?? [], defaults);
  const expressions = selector === undefined || selector.expressions.length === 0 ? ['_all'] : selector.expressions;

  const selected = new Set<IndexState>();
  let wildcardSeen = false;
  for (const expression of expressions) {
    if (wildcardSeen && expression.startsWith('-')) {
      const excludes = wildcardMatcher(expression.slice(1));
      for (const index of selected) if (excludes(index.name)) selected.delete(index);
    } else if (isWildcard(expression)) {
      wildcardSeen = true;
      const matches = expand(state, expression === '_all' ? '*' : expression, states);
      if (matches.length === 0 && !allowNoIndices) throw indexNotFound(expression);
      for (const index of matches) selected.add(index);
    } else {
      const index = state.indices.get(expression);
      if (index !== undefined) selected.add(index);
      else if (expression.startsWith('_')) throw invalidName(expression, "must not start with '_'.");
      else if (!ignoreUnavailable) throw indexNotFound(expression);
    }
  }
  if (selected.size === 0 && !allowNoIndices) throw indexNotFound(expressions.join(','));
  return [...selected];
}

export function isWildcard(expression: string): boolean {
  return expression === '_all' || expression.includes('*');
}

function wildcardStates(requested: readonly string[], defaults: SelectorDefaults): readonly string[] {
  const unknown = requested.find((state) => !WILDCARD_STATES.includes(state));
  if (unknown !== undefined) throw illegalArgument(`No valid expand wildcard value [${unknown}]`);
  return requested.length > 0 ? requested : (defaults.expandWildcards ?? ['open']);
}

function expand(state: ClusterState, pattern: string, states: readonly string[]): IndexState[] {
  const expandsTo = (kind: string): boolean => states.includes(kind) || states.includes('all');
  if (!expandsTo('open')) return [];
  const matches = wildcardMatcher(pattern);
  // A pattern that starts with a dot is taken to mean the hidden indices that do.
  const showsHidden = expandsTo('hidden') || pattern.startsWith('.');
  return [...state.indices.values()]
    .filter((index) => matches(index.name) && (showsHidden || !indexSettings(index).get(hiddenSetting)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Throws unless a new index may have this name. */
export function validateIndexName(name: string): void {
  const problem = problemWith(name);
  if (problem !== undefined) throw invalidName(name, problem);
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
  if (name !== name.toLowerCase()) return 'must be lowercase';
  if (!name.isWellFormed()) return 'must be valid Unicode';
  const bytes = Buffer.byteLength(name);
  return bytes > NAME_BYTES_MAX ? `index name is too long, (${bytes} > ${NAME_BYTES_MAX})` : undefined;
}

function invalidName(name: string, problem: string): PleiadError {
  const details = { index_uuid: '_na_', index: name };
  return new PleiadError(400, 'invalid_index_name_exception', `Invalid index name [${name}], ${problem}`, { details });
}
