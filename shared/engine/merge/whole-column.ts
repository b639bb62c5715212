import { DoubleList, IntList } from '../encoding/lists.js';
import type { Segment } from '../segment/segment.js';

/** A column on the heap, for work that visits documents in any order. */
export interface WholeColumn {
  /** Document `d` has `values[starts[d]..starts[d + 1])`. */
  readonly starts: Int32Array;
  readonly values: Float64Array;
  readonly residuals: Int32Array;
}

/** `ordinals` gives each value another number, in the same order. */
export function readWholeColumn(segment: Segment, field: string, ordinals: Int32Array | undefined): WholeColumn {
  const starts = new Int32Array(segment.docCount + 1);
  const values = new DoubleList();
  const residuals = new IntList();
  segment.workspace.scoped(() => {
    const cursor = segment.column(field)?.cursor();
    for (let window = 0, next = 1; cursor !== undefined && window < segment.windowCount; window++) {
      cursor.load(window);
      for (let doc = 0, i = 0, docs = segment.docsIn(window); doc < docs; doc++) {
        for (const end = cursor.starts?.[doc + 1] ?? doc + 1; i < end; i++) {
          values.push(ordinals?.[cursor.values[i]] ?? cursor.values[i]);
          residuals.push(cursor.residuals?.[i] ?? 0);
        }
        starts[next++] = values.length;
      }
    }
  });
  return { starts, values: values.view(), residuals: residuals.view() };
}
