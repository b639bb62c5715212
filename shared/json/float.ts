// Elasticsearch prints numbers as Java does: the fewest digits that read back to the same value, at least one of them
// after the point, and scientific notation outside [10^-3, 10^7).

const PLAIN_MIN = 1e-3;
const PLAIN_LIMIT = 1e7;
/** Nine significant digits tell any two floats apart. */
const FLOAT_DIGITS_MAX = 9;
const BILLION = 1e9;

/** The shortest decimal that rounds to the same 32-bit float: 1.1 for 1.100000023841858. Keeps the order of floats. */
export function shortestFloat(value: number): number {
  const float = Math.fround(value);
  if (float === 0 || !Number.isFinite(float)) return float;
  if (!isPlain(float)) return fewestDigits(float);
  const scale = fewestDecimals(float);
  return roundHalfEven(float * scale) / scale;
}

/** As JSON. What JSON has no number for is a string, such as `"Infinity"`. */
export function encodeDouble(value: number): string {
  if (isPlain(value)) return Number.isInteger(value) ? `${value}.0` : String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (!Number.isFinite(value)) return `"${value}"`;
  const [digits, exponent] = value.toExponential().split('e');
  return `${digits}${digits.includes('.') ? '' : '.0'}E${Number(exponent)}`;
}

export function encodeFloat(value: number): string {
  const float = Math.fround(value);
  if (!(float >= 1 && float < PLAIN_LIMIT)) return encodeDouble(shortestFloat(float));
  // Small whole numbers print many times faster than a fraction does, and this is how nearly every score goes.
  const scale = fewestDecimals(float);
  const digits = roundHalfEven(float * scale) | 0;
  return `${(digits / scale) | 0}.${String((scale + (digits % scale)) | 0).slice(1)}`;
}

/** As `String`, which is slow for a whole number beyond 31 bits, such as a time. */
export function encodeNumber(value: number): string {
  if (value < 2 * BILLION || !Number.isSafeInteger(value)) return String(value);
  const billions = Math.floor(value / BILLION);
  return `${billions | 0}${String((BILLION + (value - billions * BILLION)) | 0).slice(1)}`;
}

function isPlain(value: number): boolean {
  return Math.abs(value) >= PLAIN_MIN && Math.abs(value) < PLAIN_LIMIT;
}

/** Returns the power of ten that makes them whole. It stays below 10^12, where the product is exact. */
function fewestDecimals(float: number): number {
  for (let scale = 10; ; scale *= 10) {
    const candidate = roundHalfEven(float * scale) / scale;
    if (Math.fround(candidate) === float) return scale;
  }
}

function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function fewestDigits(float: number): number {
  for (let digits = 2; digits < FLOAT_DIGITS_MAX; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
  return Number(float.toPrecision(FLOAT_DIGITS_MAX));
}
