import { createHash } from 'node:crypto';
import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asInt, asItems, asLambda, asString } from '../values/casts.js';
import { compare } from '../values/comparison.js';
import { JavaType } from '../values/java-type.js';
import { charged, join, toText } from '../values/text.js';
import { Char, Native, type Value } from '../values/value.js';
import { filledArray } from './arrays.js';
import { format } from './format.js';
import { asPattern } from './regex.js';
import { type Classes, type Statics, withoutStatics } from './statics.js';

/** A string that is about to be read to its end. */
function scanned(value: Value): string {
  const text = asString(value);
  meter.step(text.length >>> 2);
  return text;
}

function substring(text: string, from: number, to: number): string {
  if (from < 0 || from > to || to > text.length) {
    throw new Thrown('StringIndexOutOfBoundsException', `begin ${from}, end ${to}, length ${text.length}`);
  }
  return charged(text.slice(from, to));
}

function charAt(text: string, index: Value): Char {
  const code = text.charCodeAt(asInt(index));
  if (Number.isNaN(code))
    throw new Thrown('StringIndexOutOfBoundsException', `String index out of range: ${toText(index)}`);
  return new Char(code);
}

/** The last of `limit` pieces takes the rest. */
function split(text: string, separator: string, limit: number): Value[] {
  meter.allocate(text.length * 4);
  const pieces = text.split(separator);
  return limit > 0 && pieces.length > limit
    ? [...pieces.slice(0, limit - 1), pieces.slice(limit - 1).join(separator)]
    : pieces;
}

function replace(text: string, target: string, replacement: string): string {
  return join(target === '' ? ['', ...split(text, '', 0), ''] : split(text, target, 0), replacement);
}

/** Java trims control characters too, and no space beyond ASCII. */
function trim(text: string): string {
  let [from, to] = [0, text.length];
  while (from < to && text[from] <= ' ') from++;
  while (from < to && text[to - 1] <= ' ') to--;
  return charged(text.slice(from, to));
}

const digest = (algorithm: string) => (self: string) => createHash(algorithm).update(scanned(self)).digest('hex');
const lower = (self: string): string => charged(self.toLowerCase());
const upper = (self: string): string => charged(self.toUpperCase());

export const STRING = new JavaType(['String']).define<string>({
  length: (self) => self.length,
  isEmpty: (self) => self === '',
  charAt,
  codePointAt: (self, index) => self.codePointAt(asInt(index)) ?? charAt(self, index),
  substring: [
    (self, from) => substring(self, asInt(from), self.length),
    (self, from, to) => substring(self, asInt(from), asInt(to)),
  ],
  contains: (self, part) => scanned(self).includes(asString(part)),
  indexOf: [
    (self, part) => scanned(self).indexOf(asString(part)),
    (self, part, from) => scanned(self).indexOf(asString(part), asInt(from)),
  ],
  lastIndexOf: [
    (self, part) => lastIndexOf(self, asString(part), self.length),
    (self, part, from) => lastIndexOf(self, asString(part), asInt(from)),
  ],
  startsWith: [
    (self, prefix) => self.startsWith(scanned(prefix)),
    (self, prefix, from) => self.startsWith(scanned(prefix), asInt(from)),
  ],
  endsWith: (self, suffix) => self.endsWith(scanned(suffix)),
  equalsIgnoreCase: (self, other) => other !== null && lower(self) === lower(asString(other)),
  compareToIgnoreCase: (self, other) => compare(lower(self), lower(asString(other))),
  toLowerCase: [lower, (self, _locale) => lower(self)],
  toUpperCase: [upper, (self, _locale) => upper(self)],
  trim: (self) => trim(scanned(self)),
  concat: (self, other) => charged(self + asString(other)),
  replace: (self, target, replacement) => replace(self, toText(target), toText(replacement)),
  replaceAll: (self, pattern, replacer) => asPattern(pattern).replace(self, Infinity, asLambda(replacer)),
  replaceFirst: (self, pattern, replacer) => asPattern(pattern).replace(self, 1, asLambda(replacer)),
  splitOnToken: [
    (self, token) => filledArray('String', split(self, asString(token), 0)),
    (self, token, limit) => filledArray('String', split(self, asString(token), asInt(limit))),
  ],
  toCharArray: (self) => filledArray('char', split(self, '', 0)),
  encodeBase64: (self) => charged(Buffer.from(self).toString('base64')),
  decodeBase64: (self) => charged(Buffer.from(scanned(self), 'base64').toString()),
  sha1: digest('sha1'),
  sha256: digest('sha256'),
});

/** Searching backwards is naive, so it may compare the whole part at each place. */
function lastIndexOf(text: string, part: string, from: number): number {
  meter.step(Math.ceil((text.length * part.length) / 16));
  return from < 0 ? -1 : text.lastIndexOf(part, from);
}

class StringBuilder extends Native {
  content = '';

  get type(): JavaType {
    return BUILDER;
  }

  override text(): string {
    return this.content;
  }

  append(value: Value): this {
    this.content += charged(toText(value), 32);
    return this;
  }

  splice(from: number, to: number, inserted: string): this {
    const { content } = this;
    this.content =
      substring(content, 0, from) +
      charged(inserted) +
      substring(content, Math.min(to, content.length), content.length);
    return this;
  }
}

const BUILDER = new JavaType(['StringBuilder', 'StringBuffer', 'CharSequence'])
  .define<StringBuilder>({
    length: ({ content }) => content.length,
    append: (self, value) => self.append(value),
    insert: (self, at, value) => self.splice(asInt(at), asInt(at), toText(value)),
    delete: (self, from, to) => self.splice(asInt(from), asInt(to), ''),
    deleteCharAt: (self, at) => self.splice(asInt(at), asInt(at) + 1, ''),
    replace: (self, from, to, text) => self.splice(asInt(from), asInt(to), asString(text)),
    setLength: (self, length) => void self.splice(asInt(length), Infinity, ''),
    reverse(self) {
      meter.allocate(self.content.length * 8);
      self.content = [...self.content].reverse().join('');
      return self;
    },
  })
  .borrow<StringBuilder>(STRING, ({ content }) => scanned(content));

const builder = (): Statics => ({
  methods: {
    new: [
      () => new StringBuilder().append(''),
      (first) => new StringBuilder().append(typeof first === 'number' ? '' : first),
    ],
  },
});

export const STRING_CLASSES: Classes = {
  ...withoutStatics('CharSequence'),
  StringBuilder: builder,
  StringBuffer: builder,
  /** Only those in which letters and dates read as they do without one. */
  Locale: () => ({ constants: { ROOT: '', ENGLISH: 'en', US: 'en_US' } }),
  String: () => ({
    methods: {
      new: () => '',
      valueOf: (value: Value) => charged(toText(value)),
      join: (separator, parts) => join(asItems(parts), asString(separator)),
      format: [
        (pattern, args) => format(asString(pattern), asItems(args)),
        (_locale, pattern, args) => format(asString(pattern), asItems(args)),
      ],
    },
  }),
};
