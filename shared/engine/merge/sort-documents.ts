import type { SortField } from './index-sort.js';
import type { MergeSource } from './merge-source.js';
import { readWholeColumn } from './whole-column.js';

/** What the documents compare by on one level, by their numbers before sorting. A lower key comes first. */
interface Keys {
  readonly values: Float64Array;
  /** What a double lacks of a long. */
  readonly residuals: Int32Array;
}

/** Renumbers the sources' document maps by `sort`. Documents that tie keep their order. */
export function sortDocuments(sources: readonly MergeSource[], docCount: number, sort: readonly SortField[]): void {
  const levels = sort.map((field) => keysOf(sources, docCount, field));
  const order = Int32Array.from({ length: docCount }, (_, doc) => doc).sort((a, b) => {
    for (const { values, residuals } of levels) {
      if (values[a] !== values[b]) return values[a] < values[b] ? -1 : 1;
      if (residuals[a] !== residuals[b]) return residuals[a] - residuals[b];
    }
    return a - b;
  });
  const places = new Int32Array(docCount);
  for (let place = 0; place < docCount; place++) places[order[place]] = place;
  for (const { docMap } of sources) {
    for (let doc = 0; doc < docMap.length; doc++) if (docMap[doc] >= 0) docMap[doc] = places[docMap[doc]];
  }
}

function keysOf(sources: readonly MergeSource[], docCount: number, field: SortField): Keys {
  const keys = {
    values: new Float64Array(docCount).fill(field.missingFirst ? -Infinity : Infinity),
    residuals: new Int32Array(docCount),
  };
  const sign = field.descending ? -1 : 1;
  const ordinals = commonOrdinals(sources, field.column);
  sources.forEach(({ segment, docMap }, source) => {
    const { starts, values, residuals } = readWholeColumn(segment, field.column, ordinals[source]);
    for (let doc = 0; doc < docMap.length; doc++) {
      if (docMap[doc] < 0 || starts[doc] === starts[doc + 1]) continue;
      const chosen = field.takesLargest ? starts[doc + 1] - 1 : starts[doc];
      keys.values[docMap[doc]] = sign * values[chosen];
      keys.residuals[docMap[doc]] = sign * residuals[chosen];
    }
  });
  return keys;
}

/** For each source whose column holds ordinals: the rank of each of its terms among those of all sources. */
function commonOrdinals(sources: readonly MergeSource[], field: string): (Int32Array | undefined)[] {
  const dictionaries = sources.map(({ segment }) => {
    const terms = segment.terms(field);
    if (!terms?.info.shape.ordinals) return undefined;
    // As Latin-1, strings compare as their bytes do.
    const texts: string[] = [];
    for (const cursor = terms.cursor(); cursor.next();) texts.push(cursor.term().toString('latin1'));
    return texts;
  });
  const all = dictionaries.flatMap((texts) => texts ?? []).sort();
  return dictionaries.map((texts) => {
    let rank = 0;
    return texts && Int32Array.from(texts, (text) => (rank = all.indexOf(text, rank)));
  });
}
