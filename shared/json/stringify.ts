// lossless-json's own printer takes any object with a key `isLosslessNumber` for a number, and a user may write one.
import { isExactNumber } from './json.js';

/** As JSON.stringify, but an ExactNumber or a bigint is written as its digits. */
export function stringify(value: unknown, indent = 0): string {
  if (!holdsExactNumber(value)) return JSON.stringify(value, undefined, indent) ?? 'null';
  return write(value, ' '.repeat(indent), indent > 0 ? '\n' : '');
}

function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint';
  return isExactNumber(value) || (Array.isArray(value) ? value : Object.values(value)).some(holdsExactNumber);
}

/** `margin` starts a line at the value's own level. */
function write(value: unknown, step: string, margin: string): string {
  if (typeof value === 'bigint' || isExactNumber(value)) return value.toString();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';

  const inner = margin + step;
  const enclose = (open: string, items: string[], close: string): string =>
    items.length === 0 ? open + close : open + inner + items.join(`,${inner}`) + margin + close;

  if (Array.isArray(value)) {
    const items = value.map((item) => write(item, step, inner));
    return enclose('[', items, ']');
  }
  const colon = step === '' ? ':' : ': ';
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => JSON.stringify(key) + colon + write(member, step, inner));
  return enclose('{', members, '}');
}
