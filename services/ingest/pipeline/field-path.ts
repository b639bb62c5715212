import { illegalArgument } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf, setMember } from '#shared/json/members.js';
import { JSON_DEPTH_MAX } from '#shared/json/parse.js';
import type { IngestDocument } from './document.js';
import { METADATA_KEYS } from './metadata.js';
import { javaTypeOf } from './values.js';

/** A place in a document, such as `user.tags.0`, `_id` or `_ingest.timestamp`. */
export class FieldPath {
  private readonly root: 'source' | 'metadata' | 'ingest';
  private readonly keys: readonly string[];

  constructor(readonly text: string) {
    if (text === '') throw illegalArgument('path cannot be null nor empty');
    const keys = text.split('.', JSON_DEPTH_MAX);
    if (keys.length === JSON_DEPTH_MAX || keys.at(-1) === '') throw illegalArgument(`path [${text}] is not valid`);
    const prefix = keys.length > 1 && (keys[0] === '_ingest' || keys[0] === '_source') ? keys.shift() : undefined;
    if (prefix === '_ingest') this.root = 'ingest';
    else this.root = METADATA_KEYS.has(keys[0]) ? 'metadata' : 'source';
    this.keys = keys;
  }

  /** Undefined if there is no such field. */
  find(document: IngestDocument): Json | undefined {
    let value: Json | undefined = this.rootOf(document);
    for (const key of this.keys) value = childOf(value, key);
    return value;
  }

  /** Throws if there is no such field. */
  get(document: IngestDocument): Json {
    let value: Json = this.rootOf(document);
    for (const key of this.keys) {
      const child = childOf(value, key);
      if (child === undefined) throw this.unreachable(value, key);
      value = child;
    }
    return value;
  }

  /** Creates the objects on the way. */
  set(document: IngestDocument, value: Json): void {
    const { keys } = this;
    let owner: Json = this.rootOf(document);
    for (let depth = 0; depth < keys.length - 1; depth++) {
      const child = childOf(owner, keys[depth]);
      owner = child === undefined ? this.put(owner, keys[depth], {}) : child;
    }
    this.put(owner, keys[keys.length - 1], value);
  }

  /** Makes a list of what is there, and adds the values to it. */
  append(document: IngestDocument, values: readonly Json[]): void {
    const present = this.find(document);
    if (Array.isArray(present)) for (const value of values) present.push(value);
    else this.set(document, present === undefined ? [...values] : [present, ...values]);
  }

  /** Throws if there is no such field. */
  remove(document: IngestDocument): void {
    this.get(document);
    const [owner, key] = this.ownerAndKey(document);
    if (Array.isArray(owner)) owner.splice(Number(key), 1);
    else delete owner[key];
  }

  /** Undoes `remove`. */
  restore(document: IngestDocument, value: Json): void {
    const [owner, key] = this.ownerAndKey(document);
    if (Array.isArray(owner)) owner.splice(Number(key), 0, value);
    else setMember(owner, key, value);
  }

  private ownerAndKey(document: IngestDocument): [JsonObject | Json[], string] {
    const { keys } = this;
    const owner = keys.slice(0, -1).reduce<Json | undefined>(childOf, this.rootOf(document));
    return [owner as JsonObject | Json[], keys[keys.length - 1]];
  }

  private rootOf(document: IngestDocument): JsonObject {
    return this.root === 'source' ? document.source : document[this.root];
  }

  private put(owner: Json, key: string, value: Json): Json {
    if (isObject(owner)) setMember(owner, key, value);
    else if (Array.isArray(owner) && childOf(owner, key) !== undefined) owner[Number(key)] = value;
    else if (Array.isArray(owner)) throw this.unreachable(owner, key);
    else {
      const parent = owner === null ? 'null parent' : `parent object of type [${javaTypeOf(owner)}]`;
      throw illegalArgument(`cannot set [${key}] with ${parent} as part of path [${this.text}]`);
    }
    return value;
  }

  private unreachable(owner: Json, key: string): PleiadError {
    return illegalArgument(`${whyUnreachable(owner, key)} as part of path [${this.text}]`);
  }
}

const INDEX = /^\d+$/;

function childOf(owner: Json | undefined, key: string): Json | undefined {
  if (isObject(owner)) return memberOf(owner, key);
  return Array.isArray(owner) && INDEX.test(key) ? owner[Number(key)] : undefined;
}

function whyUnreachable(owner: Json, key: string): string {
  if (isObject(owner)) return `field [${key}] not present`;
  if (owner === null) return `cannot resolve [${key}] from null`;
  if (!Array.isArray(owner)) return `cannot resolve [${key}] from object of type [${javaTypeOf(owner)}]`;
  if (!INDEX.test(key)) return `[${key}] is not an integer, cannot be used as an index`;
  return `[${key}] is out of bounds for array with length [${owner.length}]`;
}
