// Reads a User-Agent header by the rules of uap-core, the data that ua-parser's ports share.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import { once } from '#shared/runtime/once.js';
import { progress } from '../workers/progress.js';

export interface Product {
  readonly name: string;
  readonly version: string | undefined;
}

export interface UserAgent {
  readonly browser: Product | undefined;
  readonly os: Product | undefined;
  readonly device: Product | undefined;
}

interface Rule {
  readonly regex: RegExp;
  /** For the name, and then each part of the version: a text that may hold `$1`. */
  readonly templates: readonly string[];
}

type RuleFile = Record<string, Record<string, string | undefined>[]>;

const require = createRequire(import.meta.url);

export const loadRules = once(() => {
  const { parse } = require('yaml') as typeof import('yaml');
  const file = parse(readFileSync(require.resolve('uap-core/regexes.yaml'), 'utf8'), {
    schema: 'failsafe',
  }) as RuleFile;
  const rulesOf = (section: string, parts: readonly string[]): Rule[] =>
    file[section].map((entry) => ({
      regex: new RegExp(entry.regex as string, entry.regex_flag),
      templates: parts.map((part, place) => entry[`${part}_replacement`] ?? `$${place + 1}`),
    }));
  return {
    browser: rulesOf('user_agent_parsers', ['family', 'v1', 'v2', 'v3', 'v4']),
    os: rulesOf('os_parsers', ['os', 'os_v1', 'os_v2', 'os_v3', 'os_v4']),
    device: rulesOf('device_parsers', ['device']),
  };
});

/** A header meets a thousand rules, and a log has few distinct headers. */
const known = new LRUCache<string, UserAgent>({
  max: 10_000,
  maxSize: 4 << 20,
  sizeCalculation: (_, header) => header.length + 1,
  memoMethod(header) {
    const { browser, os, device } = loadRules();
    return { browser: productOf(header, browser), os: productOf(header, os), device: productOf(header, device) };
  },
});

const lookUp = (header: string): UserAgent => known.memo(header);

export function parseUserAgent(header: string): UserAgent {
  return progress.watch(lookUp, header);
}

function productOf(header: string, rules: readonly Rule[]): Product | undefined {
  for (const { regex, templates } of rules) {
    const match = regex.exec(header);
    if (match === null) continue;
    const [name, ...parts] = templates.map((text) => text.replace(/\$(\d)/g, (_, group) => match[group] ?? '').trim());
    const given = parts.includes('') ? parts.slice(0, parts.indexOf('')) : parts;
    return name === '' ? undefined : { name, version: given.join('.') || undefined };
  }
  return undefined;
}
