import { illegalArgument } from '#shared/errors/common.js';
import { isExactNumber, type Json } from '#shared/json/json.js';
import type { Pointer } from '../kernels/kernels.js';
import type { Workspace } from '../kernels/workspace.js';

export const SIMILARITY_NAMES = ['cosine', 'dot_product', 'l2_norm', 'max_inner_product'] as const;

export interface VectorSpace {
  readonly dimensions: number;
  readonly element: 'float' | 'byte';
  /** Undefined if the field is not indexed, so that only scripts read it. */
  readonly similarity: (typeof SIMILARITY_NAMES)[number] | undefined;
}

const UNIT_LENGTH_TOLERANCE = 1e-3;
/** The dot product of two vectors of bytes lies within half of this for each dimension. */
const BYTE_PRODUCT_SPAN = 2 ** 15;

/** A vector as it is stored and compared: its elements and then its length, all f32. */
export function readVector(json: Json | undefined, { dimensions, element, similarity }: VectorSpace): Float32Array {
  if (!Array.isArray(json)) throw illegalArgument('a vector must be an array of numbers');
  if (json.length !== dimensions) {
    throw illegalArgument(
      `The vector has a different number of dimensions [${json.length}] than the mapping [${dimensions}]`,
    );
  }
  const vector = new Float32Array(dimensions + 1);
  let squares = 0;
  for (let i = 0; i < dimensions; i++) {
    const item = json[i];
    vector[i] = typeof item === 'number' ? item : isExactNumber(item) ? Number(item.toString()) : NaN;
    squares += vector[i] * vector[i];
    if (element === 'byte' && vector[i] !== (vector[i] << 24) >> 24) {
      throw illegalArgument(`element_type [byte] vectors only support integers between [-128, 127], not [${item}]`);
    }
  }
  if (!Number.isFinite(Math.fround(squares)))
    throw illegalArgument('a vector must hold numbers, and have a finite length');
  vector[dimensions] = Math.sqrt(squares);
  if (similarity === 'cosine' && Math.fround(squares) === 0) {
    throw illegalArgument('The [cosine] similarity does not support vectors with zero magnitude.');
  }
  if (similarity === 'dot_product' && element === 'float' && Math.abs(squares - 1) > UNIT_LENGTH_TOLERANCE) {
    throw illegalArgument('The [dot_product] similarity can only be used with unit-length vectors.');
  }
  return vector;
}

/** How near stored vectors are to one query. */
export interface Nearness {
  /** The similarity's own measure: a cosine, a dot product or a distance. */
  measure(vector: Pointer): number;
  /** Never negative, and higher for nearer vectors. */
  score(measure: number): number;
}

/** It lives in the workspace, so only as long as its scope. */
export function nearnessTo(query: Float32Array, space: VectorSpace, workspace: Workspace): Nearness {
  const { kernels, u8, f32 } = workspace;
  const { dimensions, element } = space;
  const pointer = workspace.allocate(query.byteLength);
  f32.set(query, pointer >>> 2);
  const dot = (vector: Pointer): number => kernels.dotProduct(pointer, vector, dimensions);
  const halfway = (measure: number): number => Math.max(0, (1 + measure) / 2);

  switch (space.similarity) {
    case 'l2_norm':
      return {
        measure: (vector) => Math.sqrt(kernels.squaredDistance(pointer, vector, dimensions)),
        score: (distance) => 1 / (1 + distance * distance),
      };
    case 'dot_product':
      return {
        measure: dot,
        score: element === 'float' ? halfway : (product) => 0.5 + product / (BYTE_PRODUCT_SPAN * dimensions),
      };
    case 'max_inner_product':
      return { measure: dot, score: (product) => (product < 0 ? 1 / (1 - product) : product + 1) };
    default:
      return {
        measure: (vector) => dot(vector) / (query[dimensions] * u8.readFloatLE(vector + 4 * dimensions)),
        score: halfway,
      };
  }
}
