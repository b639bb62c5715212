import { ObjectReader } from '#shared/json/object-reader.js';
import type { NestedSort } from '../search/search-spec.js';

/** From the options of a sort by a field, a distance or a script. */
export function readNestedSort(reader: ObjectReader): NestedSort | undefined {
  return readNested(reader) ?? readOldNested(reader);
}

function readNested(outer: ObjectReader): NestedSort | undefined {
  const json = outer.object('nested');
  if (json === undefined) return undefined;
  const reader = new ObjectReader('nested', json);
  const sort: NestedSort = {
    path: reader.string('path') ?? reader.missing('path'),
    filter: reader.object('filter'),
    childrenMax: reader.integer('max_children') ?? Infinity,
    nested: readNested(reader),
  };
  reader.finish();
  return sort;
}

/** The spelling from before 6.1, which 7.10 still takes. */
function readOldNested(reader: ObjectReader): NestedSort | undefined {
  const path = reader.string('nested_path');
  if (path === undefined) return undefined;
  return { path, filter: reader.object('nested_filter'), childrenMax: Infinity, nested: undefined };
}
