import { badArgument } from '#shared/script/errors.js';
import { meter } from '#shared/script/meter.js';
import { asDouble, asItems } from '#shared/script/values/casts.js';
import { JavaType } from '#shared/script/values/java-type.js';
import { Double, Float, type Lambda, Native, type Value } from '#shared/script/values/value.js';
import type { VectorField } from '../mapping/types/dense-vector.js';
import type { Doc } from './doc-values.js';

/** `doc['field']` of a `dense_vector`. */
export class VectorValues extends Native {
  constructor(
    private readonly doc: Doc,
    private readonly field: VectorField,
  ) {
    super();
  }

  get type(): JavaType {
    return VECTOR;
  }

  size(): number {
    return this.row() < 0 ? 0 : 1;
  }

  vector(): Float32Array {
    const { segment } = this.doc.leaf;
    const row = this.row();
    if (row < 0) throw badArgument("A document doesn't have a value for a vector field!");
    const { dimensions } = this.field.space;
    meter.step(dimensions);
    const at = segment.rows(this.field.name)?.view(row) as number;
    const { u8 } = segment.workspace;
    return new Float32Array(new Uint8Array(u8.subarray(at, at + dimensions * 4)).buffer);
  }

  private row(): number {
    const docs = this.doc.leaf.segment.rows(this.field.name)?.docs ?? [];
    let [low, high] = [0, docs.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (docs[middle] < this.doc.current) low = middle + 1;
      else high = middle;
    }
    return docs[low] === this.doc.current ? low : -1;
  }
}

const VECTOR = new JavaType(['DenseVectorScriptDocValues']).define<VectorValues>({
  size: (self) => self.size(),
  isEmpty: (self) => self.size() === 0,
  getMagnitude: (self) => new Float(Math.fround(magnitude(self.vector()))),
  getVectorValue(self) {
    const vector = self.vector();
    meter.allocateElements(vector.length);
    return Array.from(vector, (element) => new Float(element));
  },
});

type Measure = (query: Float32Array, vector: Float32Array) => number;

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function magnitude(vector: Float32Array): number {
  return Math.sqrt(dot(vector, vector));
}

export const VECTOR_MEASURES: Readonly<Record<string, Measure>> = {
  dotProduct: dot,
  cosineSimilarity: (a, b) => dot(a, b) / (magnitude(a) * magnitude(b)),
  l1norm: (a, b) => a.reduce((sum, element, i) => sum + Math.abs(element - b[i]), 0),
  l2norm: (a, b) => Math.sqrt(a.reduce((sum, element, i) => sum + (element - b[i]) ** 2, 0)),
};

/** The field is given by its name, or as `doc['name']`. */
export function vectorFunction(measure: Measure, doc: Doc): Lambda {
  let lastGiven: Value = null;
  let query = new Float32Array(0);
  return (given, field) => {
    // A list among the params cannot change, so it is converted once.
    if (given !== lastGiven || !Object.isFrozen(given)) {
      meter.step(asItems(given).length);
      [lastGiven, query] = [given, Float32Array.from(asItems(given), asDouble)];
    }
    const values = typeof field === 'string' ? doc.lookUp(field) : field;
    if (!(values instanceof VectorValues)) throw badArgument('a vector function needs a field of type [dense_vector]');
    const vector = values.vector();
    if (vector.length === query.length) return new Double(measure(query, vector));
    throw badArgument(
      `The query vector has a different number of dimensions [${query.length}] than the document vectors [${vector.length}].`,
    );
  };
}
