// A nested document has nothing stored of its own. Its id is its root's, and its source is cut from the root's.
import { asList, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import { NESTED_OFFSET, NESTED_PATH, NESTED_STORED } from '../segment/metadata-fields.js';
import type { Nesting } from '../segment/nesting.js';
import type { Segment } from '../segment/segment.js';
import type { StoredDocument } from '../segment/stored/record.js';
import type { HitPart } from './hit-part.js';

/** One level on the way from a root to a nested document. */
interface Step {
  /** From the level before. */
  readonly field: string;
  readonly offset: number;
}

/** Adds `_nested`, and takes the source out of the objects that it was filtered in. So it follows `storedDocument`. */
export const nestedIdentity: HitPart = (_, { context }) => {
  if (context.shard.leaves.every(({ segment }) => !segment.terms(NESTED_PATH))) return undefined;
  return ({ leaf: { segment }, doc, hit }) => {
    const { nesting } = segment;
    if (nesting === undefined || nesting.parents[doc] < 0) return;
    const steps = stepsTo(segment, nesting, doc);
    hit.nested = JSON.stringify(
      steps.reduceRight((inner: object | undefined, step) => ({ ...step, _nested: inner }), undefined),
    );
    if (hit.source === undefined) return;
    const [own = {}] = objectsAt(parseExact(hit.source.toString()), nesting.pathOf(doc));
    hit.source = Buffer.from(stringify(own));
  };
};

/** Reads the nested documents of one list of hits, which often have the same root. */
export class NestedReader {
  private last: { segment: Segment; root: number; stored: StoredDocument; source: Json } | undefined;

  /** Its source lies within the objects of its path, so that fields have their full names. */
  document(segment: Segment, nesting: Nesting, doc: number): StoredDocument {
    const root = nesting.rootOf(doc);
    if (this.last?.segment !== segment || this.last.root !== root) {
      const stored = segment.stored().document(root);
      this.last = {
        segment,
        root,
        stored,
        source: stored.source.length === 0 ? null : parseExact(stored.source.toString()),
      };
    }
    const { stored, source } = this.last;
    const own = stepsTo(segment, nesting, doc).reduce(
      (holder, { field, offset }) => objectsAt(holder, field)[offset] ?? {},
      source,
    );
    const placed = nesting
      .pathOf(doc)
      .split('.')
      .reduceRight((inner: Json, name) => ({ [name]: inner }), own);
    return {
      id: stored.id,
      routing: undefined,
      fields: storedFieldsOf(stored, doc - root),
      source: Buffer.from(source === null ? '' : stringify(placed)),
    };
  }
}

function stepsTo(segment: Segment, nesting: Nesting, doc: number): Step[] {
  const steps: Step[] = [];
  const offsets = segment.column(NESTED_OFFSET)?.cursor(segment.workspace.values);
  for (let inner = doc; offsets !== undefined && nesting.parents[inner] >= 0; inner = nesting.parents[inner]) {
    const outerPath = nesting.pathOf(nesting.parents[inner]);
    const own = inner % WINDOW_DOCS;
    offsets.load(inner >>> WINDOW_SHIFT);
    steps.unshift({
      field: nesting.pathOf(inner).slice(outerPath === '' ? 0 : outerPath.length + 1),
      offset: offsets.values[offsets.starts?.[own] ?? own],
    });
  }
  return steps;
}

/** The objects at a dotted path, in the order that the document parser meets them. Keys may have dots too. */
function objectsAt(holder: Json | undefined, path: string): JsonObject[] {
  if (Array.isArray(holder)) return holder.flatMap((item) => objectsAt(item, path));
  if (!isObject(holder)) return [];
  if (path === '') return [holder];
  return Object.entries(holder).flatMap(([key, value]) => {
    if (key === path || path.startsWith(`${key}.`)) return objectsAt(value, path.slice(key.length + 1));
    return key.startsWith(`${path}.`) ? [{ [key.slice(path.length + 1)]: value }] : [];
  });
}

function storedFieldsOf({ fields }: StoredDocument, distance: number): string | undefined {
  if (fields === undefined) return undefined;
  const own = new Map<string, Json[]>();
  for (const entry of asList(memberOf(parseExact(fields) as JsonObject, NESTED_STORED))) {
    const [at, field, value] = entry as [number, string, Json];
    if (Number(at) === distance) own.set(field, [...(own.get(field) ?? []), value]);
  }
  return stringify(Object.fromEntries(own));
}
