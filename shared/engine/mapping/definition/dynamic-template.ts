import { createRequire } from 'node:module';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { mapperParsing } from '../errors.js';

const DETECTED_TYPES = ['object', 'string', 'long', 'double', 'boolean', 'date', 'binary'] as const;

/** What a value looks like, as `match_mapping_type` names it. */
export type DetectedType = (typeof DETECTED_TYPES)[number];

type Matcher = (text: string) => boolean;

/** A rule for mapping new fields, by their name, path and detected type. */
export class DynamicTemplate {
  private readonly detectedType: DetectedType | '*';
  private readonly matchesName: Matcher;
  private readonly matchesPath: Matcher;
  private readonly mapping: JsonObject;

  constructor(readonly json: Json) {
    const entries = isObject(json) ? Object.entries(json) : [];
    if (entries.length !== 1) throw mapperParsing('A dynamic template must be defined with a name');
    const rule = new ObjectReader(...entries[0], mapperParsing);
    const compile = rule.choice('match_pattern', ['simple', 'regex']) === 'regex' ? regexMatcher : wildcardMatcher;
    this.detectedType = rule.choice('match_mapping_type', [...DETECTED_TYPES, '*']) ?? '*';
    this.matchesName = readCondition(rule, 'match', 'unmatch', compile);
    this.matchesPath = readCondition(rule, 'path_match', 'path_unmatch', compile);
    this.mapping = rule.object('mapping') ?? rule.missing('mapping');
    rule.finish();
  }

  matches(path: string, name: string, detected: DetectedType): boolean {
    const matchesType = this.detectedType === '*' || this.detectedType === detected;
    return matchesType && this.matchesName(name) && this.matchesPath(path);
  }

  /** `usualType` is the type that the field would get without a template. */
  definition(name: string, usualType: string): JsonObject {
    const fill = (text: string): string =>
      text.replace(/\{(name|dynamic_type)\}/g, (_, key) => (key === 'name' ? name : usualType));
    return { type: usualType, ...(mapStrings(this.mapping, fill) as JsonObject) };
  }
}

function readCondition(
  rule: ObjectReader,
  matchKey: string,
  unmatchKey: string,
  compile: (pattern: string) => Matcher,
): Matcher {
  const [match, unmatch] = [rule.string(matchKey), rule.string(unmatchKey)];
  const includes = match === undefined ? () => true : compile(match);
  const excludes = unmatch === undefined ? () => false : compile(unmatch);
  return (text) => includes(text) && !excludes(text);
}

/** RE2 takes linear time, whatever the pattern. */
function regexMatcher(pattern: string): Matcher {
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  try {
    const regex = RE2JS.compile(pattern);
    return (text) => regex.matches(text);
  } catch (error) {
    throw mapperParsing(`Pattern [${pattern}] of type [regex] is invalid: ${(error as Error).message}`);
  }
}

function mapStrings(value: Json, map: (text: string) => string): Json {
  if (typeof value === 'string') return map(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [map(key), mapStrings(member ?? null, map)]));
}
