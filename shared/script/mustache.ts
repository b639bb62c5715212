// Templates of searches and pipelines. The library only parses them: its renderer follows prototypes, calls functions and has no bounds.
import { createRequire } from 'node:module';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { stringify } from '#shared/json/stringify.js';

const SOURCE_BYTES_MAX = 65_535;
const OUTPUT_CHARS_MAX = 16 << 20;
const STEPS_MAX = 1_000_000;
const DEPTH_MAX = 100;
const JOIN = /^join(?: delimiter='(.*)')?$/i;

/** A section has its children after its offsets. */
type Tag = readonly [kind: string, value: string, start: number, end: number, children?: readonly Tag[]];
/** The values that names are looked up in, the innermost first. */
type Scopes = readonly Json[];
type Escape = (text: string) => string;

const ESCAPES = new Map<string, Escape>([
  ['application/json', (text) => JSON.stringify(text).slice(1, -1)],
  ['text/plain', (text) => text],
  ['application/x-www-form-urlencoded', urlEncode],
]);

export function parseTemplate(source: string): readonly Tag[] {
  if (Buffer.byteLength(source) > SOURCE_BYTES_MAX)
    throw illegalArgument(`a template has at most [${SOURCE_BYTES_MAX}] bytes`);
  const { Writer } = createRequire(import.meta.url)('mustache') as {
    Writer: new () => { parse(source: string): Tag[] };
  };
  try {
    // A writer of its own, since each keeps all that it has parsed.
    return new Writer().parse(source);
  } catch (error) {
    throw templateError((error as Error).message);
  }
}

/** `contentType` says how values are escaped. */
export function renderTemplate(source: string, params: Json, contentType = 'application/json'): string {
  return compileTemplate(source, contentType)([params]);
}

/** Parses once, for many renderings. */
export function compileTemplate(source: string, contentType = 'application/json'): (scopes: Scopes) => string {
  const escape = ESCAPES.get(contentType.split(';')[0].trim());
  if (escape === undefined) throw illegalArgument(`No encoder found for MIME type [${contentType}]`);
  const tags = parseTemplate(source);
  return (scopes) => new Renderer(escape).render(tags, scopes, 0);
}

class Renderer {
  private steps = 0;
  private chars = 0;

  constructor(private readonly escape: Escape) {}

  render(tags: readonly Tag[], scopes: Scopes, depth: number): string {
    this.steps += (tags.length + 1) * scopes.length;
    if (this.steps > STEPS_MAX) throw templateError(`the template takes more than [${STEPS_MAX}] steps`);
    if (depth > DEPTH_MAX) throw templateError(`sections are nested deeper than [${DEPTH_MAX}]`);
    return tags.map((tag) => this.tag(tag, scopes, depth)).join('');
  }

  private tag([kind, value, , , children = []]: Tag, scopes: Scopes, depth: number): string {
    switch (kind) {
      case 'text':
        return this.counted(value);
      case 'name':
        return this.counted(this.escape(textOf(lookUp(value, scopes))));
      case '&':
        return this.counted(textOf(lookUp(value, scopes)));
      case '^':
        return itemsOf(lookUp(value, scopes)).length === 0 ? this.render(children, scopes, depth + 1) : '';
      case '#':
        return this.section(value, children, scopes, depth + 1);
      case '>':
        throw templateError(`Cannot expand '${value}' because partial templates are not supported`);
      default:
        return '';
    }
  }

  private section(name: string, children: readonly Tag[], scopes: Scopes, depth: number): string {
    if (name.toLowerCase() === 'url') return this.counted(urlEncode(this.render(children, scopes, depth)));
    if (name.toLowerCase() === 'tojson') {
      const value = lookUp(argumentOf(name, children), scopes);
      return this.counted(Array.isArray(value) || isObject(value) ? stringify(value) : this.escape(textOf(value)));
    }
    const join = JOIN.exec(name);
    if (join === null)
      return itemsOf(lookUp(name, scopes))
        .map((item) => this.render(children, [item, ...scopes], depth))
        .join('');
    const [, delimiter = ','] = join;
    const items = [lookUp(argumentOf('join', children), scopes) ?? []].flat();
    return items.map((item, i) => this.counted(this.escape((i === 0 ? '' : delimiter) + textOf(item)))).join('');
  }

  private counted(text: string): string {
    this.chars += text.length + 1;
    if (this.chars > OUTPUT_CHARS_MAX)
      throw templateError(`the template renders more than [${OUTPUT_CHARS_MAX >> 20}mb]`);
    return text;
  }
}

function argumentOf(name: string, children: readonly Tag[]): string {
  if (children.length === 1 && children[0][0] === 'text') return children[0][1].trim();
  throw templateError(`Mustache function [${name}] must contain one and only one identifier`);
}

function lookUp(path: string, scopes: Scopes): Json | undefined {
  if (path === '.') return scopes[0];
  for (const scope of scopes) {
    const value = childOf(scope, path) ?? follow(scope, path.split('.', DEPTH_MAX));
    if (value !== undefined) return value;
  }
  return undefined;
}

function follow(scope: Json, keys: readonly string[]): Json | undefined {
  return keys.reduce<Json | undefined>(childOf, scope);
}

function childOf(json: Json | undefined, key: string): Json | undefined {
  if (isObject(json)) return memberOf(json, key);
  if (!Array.isArray(json)) return undefined;
  if (key === 'size') return json.length;
  return /^\d+$/.test(key) ? json[Number(key)] : undefined;
}

/** What a section is rendered for. Zero counts, unlike the empty string. */
function itemsOf(value: Json | undefined): readonly Json[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null || value === false || value === '' ? [] : [value];
}

/** Objects and arrays print as Java's maps do. */
function textOf(value: Json | undefined): string {
  if (!Array.isArray(value) && !isObject(value)) return String(value ?? '');
  return `{${Object.entries(value)
    .map(([key, member]) => `${key}=${textOf(member)}`)
    .join(', ')}}`;
}

function urlEncode(text: string): string {
  return new URLSearchParams([['', text]]).toString().slice(1);
}

function templateError(reason: string): PleiadError {
  return new PleiadError(400, 'general_script_exception', `Failed to render the mustache template: ${reason}`);
}
