import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { invalidOption } from '../../errors.js';

/** Either end may be open. */
export interface Bounds<End = number> {
  readonly min?: End;
  readonly max?: End;
}

export function readBounds<End>(
  options: ObjectReader,
  key: string,
  readEnd: (bounds: ObjectReader, end: 'min' | 'max') => End | undefined,
): Bounds<End> {
  const bounds = new ObjectReader(key, options.object(key) ?? {}, invalidOption);
  const ends = { min: readEnd(bounds, 'min'), max: readEnd(bounds, 'max') };
  bounds.finish();
  return ends;
}

export function checkBounds(extended: Bounds, hard: Bounds): void {
  checkOrder('extended_bounds', extended);
  checkOrder('hard_bounds', hard);
  const { min = -Infinity, max = Infinity } = hard;
  if ([extended.min, extended.max].every((end) => end === undefined || (end >= min && end <= max))) return;
  throw illegalArgument(
    `Extended bounds have to be inside hard bounds, hard bounds: ${describe(hard)}, extended bounds: ${describe(extended)}`,
  );
}

export function isOpen({ min, max }: Bounds<unknown>): boolean {
  return min === undefined && max === undefined;
}

export function mapBounds<From, To>({ min, max }: Bounds<From>, convert: (end: From) => To): Bounds<To> {
  return { min: min === undefined ? min : convert(min), max: max === undefined ? max : convert(max) } as Bounds<To>;
}

function checkOrder(key: string, { min = -Infinity, max = Infinity }: Bounds): void {
  if (min > max) throw illegalArgument(`[${key}.min][${min}] cannot be greater than [${key}.max][${max}]`);
}

function describe({ min, max }: Bounds): string {
  return `[${min ?? ''}--${max ?? ''}]`;
}
