import type { IndexState } from '#proto/internal/state.js';
import type { TemplateContent } from '#proto/v1/templates.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { settingsOf } from '#shared/cluster/templates.js';
import { PleiadError } from '#shared/errors/error.js';
import { readSettings } from '#shared/settings/flatten.js';
import { hiddenSetting } from '#shared/settings/index-settings.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { validateAlias } from '../aliases.js';
import { draftIndex } from '../new-index.js';
import { namedFor } from './compose.js';

const NAME_CHARS_MAX = 512;
/** Each is compared with those of every other template. */
const PATTERNS_MAX = 256;

export function invalidTemplate(name: string, problem: string): PleiadError {
  const reason = `index_template [${name}] invalid, cause [${problem}]`;
  return new PleiadError(400, 'invalid_index_template_exception', reason);
}

export function checkName(name: string): void {
  const problem = name === '' ? 'must not be empty' : problemWith(name, ' ,#*');
  if (problem !== undefined) throw invalidTemplate(name, `name ${problem}`);
  if (name !== name.toLowerCase()) throw invalidTemplate(name, 'name must be lower cased');
}

export function checkPatterns(name: string, patterns: readonly string[]): void {
  if (patterns.length > PATTERNS_MAX) throw invalidTemplate(name, `it has more than ${PATTERNS_MAX} index patterns`);
  for (const pattern of patterns) {
    const problem = problemWith(pattern, ' ,#:"\\<|>/?');
    if (problem !== undefined) throw invalidTemplate(name, `index_pattern [${pattern}] ${problem}`);
  }
}

/** A template for all indices does not apply to hidden ones, so it cannot be what hides them. */
export function checkNotHidingAll(name: string, patterns: readonly string[], content: TemplateContent): void {
  if (!patterns.includes('*') || !settingsOf([content]).values.has(hiddenSetting.key)) return;
  throw invalidTemplate(name, `global templates may not specify the setting ${hiddenSetting.key}`);
}

/** The index that this content alone would make. Throws if there can be none. */
export function tryContent(name: string, content: TemplateContent): IndexState {
  const { settings, mappings, aliases } = namedFor('index', content);
  for (const [aliasName, alias] of aliases) validateAlias(resolveDateMath(aliasName, 0), alias);
  return draftIndex({ name, uuid: '_na_', settings: readSettings(settings), mappings }, 0);
}

/** Whether some name fits a pattern of each list. */
export function overlap(patterns: readonly string[], others: readonly string[]): boolean {
  return patterns.some((pattern) => others.some((other) => intersect(pattern, other)));
}

function intersect(a: string, b: string): boolean {
  if (!a.includes('*')) return wildcardMatcher(b)(a);
  if (!b.includes('*')) return wildcardMatcher(a)(b);
  // Between its ends, a name has room for whatever both ask for.
  const [startOfA, startOfB] = [a, b].map((pattern) => pattern.slice(0, pattern.indexOf('*')));
  const [endOfA, endOfB] = [a, b].map((pattern) => pattern.slice(pattern.lastIndexOf('*') + 1));
  const startsAgree = startOfA.startsWith(startOfB) || startOfB.startsWith(startOfA);
  return startsAgree && (endOfA.endsWith(endOfB) || endOfB.endsWith(endOfA));
}

function problemWith(text: string, forbidden: string): string | undefined {
  const character = [...forbidden].find((candidate) => text.includes(candidate));
  if (character !== undefined) return `must not contain a ${character === ' ' ? 'space' : `'${character}'`}`;
  if (text.startsWith('_')) return "must not start with '_'";
  if (!text.isWellFormed()) return 'must be valid Unicode';
  return text.length > NAME_CHARS_MAX ? `must not be longer than ${NAME_CHARS_MAX} characters` : undefined;
}
