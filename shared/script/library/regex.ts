// Patterns run on RE2, whose time is at worst the text's length times the pattern's size.
import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type { Matcher, RE2JS } from 're2js';
import { SyntaxFault, Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { REGEXES_MAX } from '../syntax/tokens.js';
import { asInt, asString, cannotCast } from '../values/casts.js';
import { JavaType } from '../values/java-type.js';
import type { Operator } from '../values/operators.js';
import { charged, toText } from '../values/text.js';
import { type Lambda, Native, type Value } from '../values/value.js';
import { filledArray } from './arrays.js';
import { type Classes, withoutStatics } from './statics.js';

const PATTERN_CHARS_MAX = 1000;
const PROGRAM_SIZE_MAX = 2000;
/** A search cannot be interrupted, so one may cost only what takes a fraction of a second. */
const SEARCH_STEPS_MAX = 4_000_000;

export function compilePattern(source: string, flags: string, at: number): Pattern {
  if (source.length > PATTERN_CHARS_MAX)
    throw new SyntaxFault(`a regex has at most [${PATTERN_CHARS_MAX}] characters`, at);
  const unsupported = /[^imsu]/.exec(flags);
  if (unsupported !== null) throw new SyntaxFault(`the regex flag [${unsupported[0]}] is not supported`, at);
  const pattern = new Pattern(`${flags}/${source}`);
  let size: number;
  try {
    size = pattern.compiled.programSize();
  } catch (error) {
    throw new SyntaxFault(`invalid regular expression: ${(error as Error).message}`, at);
  }
  if (size > PROGRAM_SIZE_MAX) throw new SyntaxFault('the regex is too complex', at);
  return pattern;
}

/** An automaton may be far larger than its script, so cached scripts do not hold on to theirs. */
const automata = new LRUCache<string, RE2JS>({ max: REGEXES_MAX, memoMethod: compile });

function compile(key: string): RE2JS {
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  const [flags] = key.split('/', 1);
  const bitOf = (flag: string, bit: number): number => (flags.includes(flag) ? bit : 0);
  const bits = bitOf('i', RE2JS.CASE_INSENSITIVE) | bitOf('m', RE2JS.MULTILINE) | bitOf('s', RE2JS.DOTALL);
  return RE2JS.compile(key.slice(flags.length + 1), bits);
}

class Pattern extends Native {
  /** `key` is the flags, a slash and the source. */
  constructor(private readonly key: string) {
    super();
  }

  get compiled(): RE2JS {
    return automata.memo(this.key);
  }

  get type(): JavaType {
    return PATTERN;
  }

  override text(): string {
    return this.compiled.pattern();
  }

  on(text: string): Match {
    meter.allocateElements(8);
    return new Match(this, text);
  }

  replace(text: string, countMax: number, replacer: Lambda): string {
    const match = this.on(text);
    let [result, from] = ['', 0];
    for (let count = 0; count < countMax && match.find(); count++) {
      result += charged(text.slice(from, match.start(0)) + toText(replacer(match)));
      from = match.end(0);
    }
    return result + charged(text.slice(from));
  }

  /** With no limit, empty pieces at the end are dropped. */
  split(text: string, limit: number): Value {
    const match = this.on(text);
    const pieces: string[] = [];
    let from = 0;
    while ((limit <= 0 || pieces.length < limit - 1) && match.find()) {
      if (match.end(0) > 0) pieces.push(charged(text.slice(from, match.start(0))));
      from = match.end(0);
    }
    pieces.push(text.slice(from));
    while (limit === 0 && from > 0 && pieces.at(-1) === '') pieces.pop();
    return filledArray('String', pieces);
  }
}

class Match extends Native {
  private readonly matcher: Matcher;
  readonly compiled: RE2JS;
  private isFound = false;

  constructor(
    readonly pattern: Pattern,
    readonly input: string,
  ) {
    super();
    this.compiled = pattern.compiled;
    this.matcher = this.compiled.matcher(input);
  }

  get type(): JavaType {
    return MATCHER;
  }

  find(): boolean {
    return this.search(this.isFound ? this.end(0) : 0, () => this.matcher.find());
  }

  matches(): boolean {
    return this.search(0, () => this.matcher.matches());
  }

  lookingAt(): boolean {
    return this.search(0, () => this.matcher.lookingAt());
  }

  start(group: number): number {
    return this.matcher.start(this.known(group));
  }

  end(group: number): number {
    return this.matcher.end(this.known(group));
  }

  group(group: number | string): Value {
    const text = this.matcher.group(this.known(group));
    return text === null ? null : charged(text);
  }

  /** Fills in `$1` and `${name}`. */
  expand(template: string): string {
    return charged(template).replace(
      /\\(.)|\$(\d)|\$\{(\w{1,64})\}/g,
      (_, escaped?: string, digit?: string, name?: string) => {
        return escaped ?? toText(this.group(name ?? Number(digit)) ?? '');
      },
    );
  }

  private search(from: number, run: () => boolean): boolean {
    const [left, size] = [this.input.length - from + 1, this.compiled.programSize()];
    if (left * size > SEARCH_STEPS_MAX) throw new Thrown('PainlessError', 'The text is too long for this regex.');
    this.isFound = run();
    // Even a search that ends early may have looked at all that is left.
    meter.step(left + size * (this.isFound ? this.end(0) - from + 1 : left));
    return this.isFound;
  }

  private known<Group extends number | string>(group: Group): Group {
    if (!this.isFound) throw new Thrown('IllegalStateException', 'No match found');
    const exists =
      typeof group === 'string'
        ? Object.hasOwn(this.compiled.namedGroups(), group)
        : (group as number) >>> 0 <= this.compiled.groupCount();
    if (!exists) throw new Thrown('IndexOutOfBoundsException', `No group ${group}`);
    return group;
  }
}

export function asPattern(value: Value): Pattern {
  if (!(value instanceof Pattern)) throw cannotCast(value, 'Pattern');
  return value;
}

function replace({ pattern, input }: Match, countMax: number, template: Value): string {
  return pattern.replace(input, countMax, (match) => (match as Match).expand(asString(template)));
}

const PATTERN = new JavaType(['Pattern']).define<Pattern>({
  pattern: (self) => self.text(),
  matcher: (self, text) => self.on(asString(text)),
  split: [
    (self, text) => self.split(asString(text), 0),
    (self, text, limit) => self.split(asString(text), asInt(limit)),
  ],
});

const MATCHER = new JavaType(['Matcher']).define<Match>({
  find: (self) => self.find(),
  matches: (self) => self.matches(),
  lookingAt: (self) => self.lookingAt(),
  groupCount: ({ compiled }) => compiled.groupCount(),
  group: [(self) => self.group(0), (self, group) => self.group(asInt(group))],
  namedGroup: (self, name) => self.group(asString(name)),
  start: [(self) => self.start(0), (self, group) => self.start(asInt(group))],
  end: [(self) => self.end(0), (self, group) => self.end(asInt(group))],
  replaceAll: (self, template) => replace(self, Infinity, template),
  replaceFirst: (self, template) => replace(self, 1, template),
});

export const REGEX_OPERATORS: Readonly<Record<string, Operator>> = {
  '=~': (text, pattern) => asPattern(pattern).on(asString(text)).find(),
  '==~': (text, pattern) => asPattern(pattern).on(asString(text)).matches(),
};

export const REGEX_CLASSES: Classes = withoutStatics('Pattern Matcher');
