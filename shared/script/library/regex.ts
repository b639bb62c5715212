// Patterns run on RE2, whose time is at worst the text's length times the pattern's size. That is charged in advance.
import { createRequire } from 'node:module';
import type { Matcher, RE2JS } from 're2js';
import { SyntaxFault, Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asInt, asString, cannotCast } from '../values/casts.js';
import { JavaType } from '../values/java-type.js';
import type { Operator } from '../values/operators.js';
import { charged, toText } from '../values/text.js';
import { type Lambda, Native, type Value } from '../values/value.js';
import { filledArray } from './arrays.js';
import { type Classes, withoutStatics } from './statics.js';

const PATTERN_CHARS_MAX = 1000;
const PROGRAM_SIZE_MAX = 5000;
/** A search cannot be interrupted, so one may cost only what takes a fraction of a second. */
const SEARCH_STEPS_MAX = 10_000_000;

export function compilePattern(source: string, flags: string, at: number): Pattern {
  if (source.length > PATTERN_CHARS_MAX)
    throw new SyntaxFault(`a regex has at most [${PATTERN_CHARS_MAX}] characters`, at);
  const unsupported = /[^imsu]/.exec(flags);
  if (unsupported !== null) throw new SyntaxFault(`the regex flag [${unsupported[0]}] is not supported`, at);
  const { RE2JS } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  const bitOf = (flag: string, bit: number): number => (flags.includes(flag) ? bit : 0);
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(
      source,
      bitOf('i', RE2JS.CASE_INSENSITIVE) | bitOf('m', RE2JS.MULTILINE) | bitOf('s', RE2JS.DOTALL),
    );
  } catch (error) {
    throw new SyntaxFault(`invalid regular expression: ${(error as Error).message}`, at);
  }
  if (compiled.programSize() > PROGRAM_SIZE_MAX) throw new SyntaxFault('the regex is too complex', at);
  return new Pattern(compiled);
}

class Pattern extends Native {
  constructor(readonly compiled: RE2JS) {
    super();
  }

  get type(): JavaType {
    return PATTERN;
  }

  override text(): string {
    return this.compiled.pattern();
  }

  on(text: string): Match {
    meter.allocateElements(8);
    return new Match(this.compiled, text);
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
  private isFound = false;

  constructor(
    readonly compiled: RE2JS,
    readonly input: string,
  ) {
    super();
    this.matcher = compiled.matcher(input);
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
    const steps = (this.input.length - from + 1) * this.compiled.programSize();
    if (steps > SEARCH_STEPS_MAX) throw new Thrown('PainlessError', 'The text is too long for this regex.');
    meter.step(steps + 20);
    return (this.isFound = run());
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

function replace({ compiled, input }: Match, countMax: number, template: Value): string {
  return new Pattern(compiled).replace(input, countMax, (match) => (match as Match).expand(asString(template)));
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
