import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import type { Mapping } from '../mapping/mapping.js';
import type { Leaf } from '../segment/leaf.js';

/** Reads the value that documents are collapsed on, as JSON. It lives in the workspace, so only as long as its scope. */
export type GroupValues = (leaf: Leaf) => (window: number, doc: number) => string;

export function groupValues(mapping: Mapping, name: string): GroupValues {
  const field = mapping.field(name);
  if (field === undefined) throw illegalArgument(`no mapping found for \`${name}\` in order to collapse on`);
  const { numbers, terms } = field;
  if (field.type !== 'keyword' && numbers?.kind !== 'integer' && numbers?.kind !== 'real') {
    throw illegalArgument(`unknown type for collapse field \`${name}\`, only keywords and numbers are accepted`);
  }
  if (!field.hasColumn) throw illegalArgument(`cannot collapse on field \`${name}\` without \`doc_values\``);

  return ({ segment }) => {
    const cursor = segment.column(field.name)?.cursor();
    const dictionary = segment.terms(field.name);
    if (cursor === undefined) return () => 'null';
    return (window, doc) => {
      cursor.load(window);
      const index = cursor.starts?.[doc] ?? doc;
      const count = cursor.starts === undefined ? 1 : cursor.starts[doc + 1] - index;
      if (count > 1)
        throw illegalArgument(`failed to collapse on \`${name}\`: the collapse field must be single valued`);
      if (count === 0) return 'null';
      if (numbers?.kind === 'integer') return String(cursor.exact(index));
      if (terms === undefined || dictionary === undefined) return encodeDouble(cursor.values[index]);
      return JSON.stringify(terms.display(dictionary.termAt(cursor.values[index])));
    };
  };
}
