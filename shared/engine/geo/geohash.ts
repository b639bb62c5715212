// A geohash halves the ranges of longitude and of latitude in turn, and spells five such choices as one character.
import { PleiadError } from '#shared/errors/error.js';
import type { GeoBox } from './point.js';

export const GEOHASH_ALPHABET = '0123456789bcdefghjkmnpqrstuvwxyz';
const CHARACTER_BITS = 5;
export const GEOHASH_LENGTH_MAX = 12;

export function geohashOf(lat: number, lon: number, length = GEOHASH_LENGTH_MAX): string {
  const steps = [stepsOf(lon, 180), stepsOf(lat, 90)];
  let geohash = '';
  for (let bit = 0, digit = 0; bit < length * CHARACTER_BITS; bit++) {
    digit = ((digit << 1) & 31) | ((steps[bit & 1] >>> (31 - (bit >>> 1))) & 1);
    if (bit % CHARACTER_BITS === CHARACTER_BITS - 1) geohash += GEOHASH_ALPHABET[digit];
  }
  return geohash;
}

/** Characters after the twelfth are too fine to count. */
export function geohashCell(geohash: string): GeoBox {
  if (geohash === '') throw new PleiadError(400, 'parse_exception', 'empty geohash');
  const corner = [-180, -90];
  const size = [360, 180];
  let axis = 0;
  for (const character of geohash.slice(0, GEOHASH_LENGTH_MAX)) {
    const digit = GEOHASH_ALPHABET.indexOf(character);
    if (digit < 0) {
      throw new PleiadError(400, 'parse_exception', `unsupported symbol [${character}] in geohash [${geohash}]`);
    }
    for (let bit = CHARACTER_BITS - 1; bit >= 0; bit--, axis ^= 1) {
      size[axis] /= 2;
      corner[axis] += size[axis] * ((digit >>> bit) & 1);
    }
  }
  return { left: corner[0], right: corner[0] + size[0], bottom: corner[1], top: corner[1] + size[1] };
}

/** Where `degrees` lies in `[-limit, limit]`, in 32 bits. */
function stepsOf(degrees: number, limit: number): number {
  return Math.min(Math.floor(degrees / (limit / 2 ** 31)) + 2 ** 31, 2 ** 32 - 1);
}
