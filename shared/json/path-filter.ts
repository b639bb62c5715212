// Two dialects of pruning JSON by dotted paths. In `_source` patterns `*` crosses dots; in `filter_path` only `**` does.
import { wildcardMatcher } from '../text/wildcard.js';
import { isObject, type Json, type JsonObject } from './json.js';
import { setMember } from './members.js';
import { parseExact } from './parse.js';
import { stringify } from './stringify.js';

/** Keeps what `includes` match (everything, if there are none) and `excludes` do not. Numbers keep their spelling. */
export function filterSource(source: Buffer, includes: readonly string[], excludes: readonly string[]): Buffer {
  if (includes.length === 0 && excludes.length === 0) return source;
  const filter = new SourceFilter(includes, excludes);
  return Buffer.from(stringify(filter.apply(parseExact(source.toString()))));
}

/** Applies `filter_path`. A pattern that starts with `-` removes what it matches. */
export function filterPaths(value: Json, patterns: readonly string[]): Json {
  const given = patterns.map((pattern) => pattern.trim()).filter((pattern) => pattern !== '');
  const includes = given.filter((pattern) => !pattern.startsWith('-')).map(compileSteps);
  const excludes = given.filter((pattern) => pattern.startsWith('-')).map((pattern) => compileSteps(pattern.slice(1)));

  let result: Json | undefined = value;
  if (excludes.length > 0) result = prune(result, new Set(excludes), false);
  if (includes.length > 0 && result !== undefined) result = prune(result, new Set(includes), true);
  return result ?? (Array.isArray(value) ? [] : {});
}

/** Maps the members of an object, leaving out those that map to undefined. */
function mapMembers(object: JsonObject, map: (key: string, value: Json) => Json | undefined): JsonObject {
  const result: JsonObject = {};
  for (const [key, value] of Object.entries(object)) {
    const mapped = value === undefined ? undefined : map(key, value);
    if (mapped !== undefined) setMember(result, key, mapped);
  }
  return result;
}

function mapItems(items: Json[], map: (item: Json) => Json | undefined): Json[] {
  return items.map(map).filter((item) => item !== undefined);
}

function unlessEmpty(container: JsonObject | Json[]): Json | undefined {
  return Object.keys(container).length === 0 ? undefined : container;
}

/** A pattern covers what lies under its match, which a key with dots reaches in one step. */
function subtreeMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matchers = patterns.flatMap((pattern) => [pattern, `${pattern}.*`]).map(wildcardMatcher);
  return (path) => matchers.some((matches) => matches(path));
}

class SourceFilter {
  private readonly includes: (path: string) => boolean;
  private readonly excludes: (path: string) => boolean;

  constructor(includes: readonly string[], excludes: readonly string[]) {
    this.includes = includes.length === 0 ? () => true : subtreeMatcher(includes);
    this.excludes = subtreeMatcher(excludes);
  }

  apply(document: Json): Json {
    return isObject(document) ? this.members(document, '', false) : document;
  }

  private members(object: JsonObject, prefix: string, included: boolean): JsonObject {
    return mapMembers(object, (key, value) => {
      const path = prefix + key;
      return this.excludes(path) ? undefined : this.value(value, path, included || this.includes(path));
    });
  }

  /** A container that was asked for stays even when it is empty. */
  private value(value: Json, path: string, included: boolean): Json | undefined {
    if (!isObject(value) && !Array.isArray(value)) return included ? value : undefined;
    const kept = Array.isArray(value)
      ? mapItems(value, (item) => this.value(item, path, included))
      : this.members(value, `${path}.`, included);
    return included ? kept : unlessEmpty(kept);
  }
}

/** What is left of a `filter_path` pattern. */
interface Step {
  /** Undefined for `**`. */
  readonly matches: ((key: string) => boolean) | undefined;
  readonly next: Step | undefined;
}

function compileSteps(pattern: string): Step {
  const names = pattern.split(/(?<!\\)\./).map((name) => name.replaceAll('\\.', '.'));
  let next: Step | undefined;
  for (const name of names.reverse()) next = { matches: name === '**' ? undefined : wildcardMatcher(name), next };
  return next as Step;
}

/** The steps that remain after a key, or `matched` if a pattern ends with it. */
function advance(steps: ReadonlySet<Step>, key: string): Set<Step> | 'matched' {
  const remaining = new Set<Step>();
  for (let step of steps) {
    for (; step.matches === undefined; step = step.next) {
      if (step.next === undefined) return 'matched';
      remaining.add(step);
    }
    if (!step.matches(key)) continue;
    if (step.next === undefined) return 'matched';
    remaining.add(step.next);
  }
  return remaining;
}

/** Keeps only the matches, or only the rest. A container that loses all its content goes too. */
function prune(value: Json, steps: ReadonlySet<Step>, keepMatches: boolean): Json | undefined {
  if (steps.size === 0 || (!isObject(value) && !Array.isArray(value))) return keepMatches ? undefined : value;
  if (!keepMatches && unlessEmpty(value) === undefined) return value;
  if (Array.isArray(value)) return unlessEmpty(mapItems(value, (item) => prune(item, steps, keepMatches)));

  const kept = mapMembers(value, (key, member) => {
    const remaining = advance(steps, key);
    if (remaining === 'matched') return keepMatches ? member : undefined;
    return prune(member, remaining, keepMatches);
  });
  return unlessEmpty(kept);
}
