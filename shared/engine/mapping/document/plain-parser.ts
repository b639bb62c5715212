// Nearly every document of a load is plain: valid, with only mapped fields, whose values are scalars or lists of them.
// Such a one is read straight from its bytes, and no object is built. Any other is left, untouched, to DocumentParser.
import type { JsonScalar } from '#shared/json/json.js';
import { CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from '#shared/text/ascii.js';
import type { DocumentSink } from '../../indexing/document-sink.js';
import type { FieldNode, MappingNode, ObjectNode } from '../tree.js';
import { indexValue, type Origin } from './index-value.js';
import { END, type JsonCursor, WINDOW_BYTES } from './json-cursor.js';

const LITERALS = [true, false, null].map((value) => ({ value, bytes: Buffer.from(String(value)) }));
const DEPTH_MAX = 32;
/** An attempt that fails is wasted, so it gives up once so many more have failed than not. */
const FAILURES_AHEAD_MAX = 32;

/** A key that has been met. Documents mostly repeat their keys in order, so each remembers which came next. */
interface Member {
  /** With its quotes. */
  readonly spelling: Uint8Array;
  readonly node: MappingNode;
  next: Member | undefined;
  /** The last object that had it. */
  objectNumber: number;
}

interface Members {
  readonly byName: Map<string, Member>;
  first: Member | undefined;
}

export class PlainParser {
  private readonly rootMembers: Members = { byName: new Map(), first: undefined };
  private readonly members = new Map<ObjectNode, Members>();
  private objectCount = 0;
  private failuresAhead = 0;

  // The values of the document that was read last.
  private count = 0;
  private readonly nodes: FieldNode[] = [];
  /** Undefined for one of the cursor's ASCII strings, which then ends at `ends[i]` among them. */
  private readonly values: (JsonScalar | null | undefined)[] = [];
  private readonly ends: number[] = [];

  constructor(
    private readonly root: ObjectNode,
    /** A document has one value there, or is refused. */
    private readonly required: MappingNode | undefined,
    private readonly addConstants: (sink: DocumentSink) => void,
    private readonly cursor: JsonCursor,
  ) {}

  /** Whether the document at these offsets is plain. If so, `index` may follow. */
  read(start: number, end: number): boolean {
    if (end - start > WINDOW_BYTES || this.failuresAhead > FAILURES_AHEAD_MAX) return false;
    this.cursor.open(start, end);
    this.count = 0;
    const isTaken = this.object(this.root, this.rootMembers, 0) && this.cursor.peek() === END && this.hasRequired();
    this.failuresAhead += isTaken ? -1 : 1;
    return isTaken;
  }

  /** Throws if a value is refused. */
  index(sink: DocumentSink, origin: Origin): void {
    const { nodes, values, ends, cursor } = this;
    const asciiText = cursor.asciiText();
    this.addConstants(sink);
    for (let i = 0, start = 0; i < this.count; start = ends[i++]) {
      let value = values[i];
      if (value === undefined) {
        value = asciiText.slice(start, ends[i]);
        sink.locate?.(value, cursor.strings + start);
      }
      indexValue(nodes[i], value, sink, origin);
    }
  }

  private object(node: ObjectNode, members: Members, depth: number): boolean {
    const { cursor } = this;
    if (depth > DEPTH_MAX || !cursor.skip(OPEN_BRACE)) return false;
    if (cursor.skip(CLOSE_BRACE)) return true;
    const objectNumber = ++this.objectCount;
    let previous: Member | undefined;
    do {
      const member = this.key(node, members, previous);
      // Of a repeated key, only the last value counts.
      if (member === undefined || member.objectNumber === objectNumber || !cursor.skip(COLON)) return false;
      member.objectNumber = objectNumber;
      const isRead = cursor.skip(OPEN_BRACKET) ? this.items(member.node, depth) : this.value(member.node, depth);
      if (!isRead) return false;
      previous = member;
    } while (cursor.skip(COMMA));
    return cursor.skip(CLOSE_BRACE);
  }

  private key(parent: ObjectNode, members: Members, previous: Member | undefined): Member | undefined {
    const { cursor } = this;
    if (cursor.peek() !== QUOTE) return undefined;
    const expected = previous === undefined ? members.first : previous.next;
    if (expected !== undefined && cursor.skipAll(expected.spelling)) return expected;

    const member = this.lookUp(parent, members);
    if (previous === undefined) members.first = member;
    else previous.next = member;
    return member;
  }

  private lookUp(parent: ObjectNode, { byName }: Members): Member | undefined {
    const { cursor } = this;
    const start = cursor.at;
    const name = cursor.string();
    if (name === undefined) return undefined;
    let member = byName.get(name);
    if (member !== undefined) return member;
    const node = plainNodeAt(parent, name);
    if (node === undefined) return undefined;
    member = { spelling: cursor.bytes.subarray(start, cursor.at), node, next: undefined, objectNumber: 0 };
    byName.set(name, member);
    return member;
  }

  private items(node: MappingNode, depth: number): boolean {
    if (this.cursor.skip(CLOSE_BRACKET)) return true;
    do if (!this.value(node, depth)) return false;
    while (this.cursor.skip(COMMA));
    return this.cursor.skip(CLOSE_BRACKET);
  }

  private value(node: MappingNode, depth: number): boolean {
    if (node.kind === 'object') return this.object(node, this.membersOf(node), depth + 1);
    const { cursor } = this;
    const isString = cursor.peek() === QUOTE;
    let value: JsonScalar | null | undefined;
    if (!isString || !cursor.takeAscii()) {
      value = isString ? cursor.string() : this.unquoted(node);
      if (value === undefined) return false;
    }
    this.nodes[this.count] = node;
    this.values[this.count] = value;
    this.ends[this.count++] = cursor.stringsLength;
    return true;
  }

  private unquoted(node: FieldNode): JsonScalar | null | undefined {
    const { cursor } = this;
    if (cursor.peek() > COLON) return LITERALS.find(({ bytes }) => cursor.skipAll(bytes))?.value;
    const number = cursor.number();
    return cursor.isCanonical || !node.readsSpelling ? number : undefined;
  }

  private membersOf(node: ObjectNode): Members {
    let members = this.members.get(node);
    if (members === undefined) this.members.set(node, (members = { byName: new Map(), first: undefined }));
    return members;
  }

  private hasRequired(): boolean {
    const { required, nodes, values } = this;
    if (required === undefined) return true;
    let found = 0;
    for (let i = 0; i < this.count; i++) {
      if (nodes[i] === required && (values[i] === null || ++found > 1)) return false;
    }
    return found === 1;
  }
}

/** `a.b` leads through the object `a`. */
function plainNodeAt(parent: ObjectNode, key: string): MappingNode | undefined {
  let node: MappingNode | undefined = parent;
  for (const name of key.split('.')) {
    node = node?.kind === 'object' && isPlain(node) ? node.children.get(name) : undefined;
  }
  return node !== undefined && isPlain(node) ? node : undefined;
}

function isPlain(node: MappingNode): boolean {
  if (node.kind === 'object') return node.enabled !== false && node.nested === undefined;
  return node.field.structured === undefined && node.copyTo.length === 0 && node.multiFields.every(isPlain);
}
