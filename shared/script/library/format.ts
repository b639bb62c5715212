import { badArgument } from '../errors.js';
import { meter } from '../meter.js';
import { asDouble, cannotCast } from '../values/casts.js';
import { charged, toText } from '../values/text.js';
import { exactly, isNumber, Long, LONG, rankOf, type Value } from '../values/value.js';

const SPECIFIER = /%(?:(\d{1,3})\$)?([-+0,]{0,4})(\d{0,4})(?:\.(\d\d?))?(.?)/g;
const STEPS_PER_DECIMAL_FORMAT = 2000;

/** `String.format`, for `%s`, `%b`, `%d`, `%x`, `%f`, `%n` and `%%`. */
export function format(pattern: string, args: readonly Value[]): string {
  let next = 0;
  return charged(pattern).replace(
    SPECIFIER,
    (specifier, position?: string, flags = '', width = '', precision?: string, conversion = '') => {
      if (conversion === '%') return '%';
      if (conversion === 'n') return '\n';
      const value = args[position === undefined ? next++ : Number(position) - 1];
      if (value === undefined) throw badArgument(`Format specifier '${specifier}' has no argument`);
      let text = convert(value, conversion, precision === undefined ? undefined : Number(precision));
      if (flags.includes(',')) text = text.replace(/\d{1,400}/, (whole) => BigInt(whole).toLocaleString('en-US'));
      if (flags.includes('+') && !text.startsWith('-')) text = `+${text}`;
      return charged(pad(text, flags, Number(width)));
    },
  );
}

function convert(value: Value, conversion: string, precision: number | undefined): string {
  if (conversion === 's') return toText(value).slice(0, precision);
  if (conversion === 'b') return String(value !== null && value !== false);
  if (conversion === 'f') return decimal(asDouble(value), precision ?? 6);
  if (!['d', 'x', 'X'].includes(conversion))
    throw badArgument(`the format conversion [%${conversion}] is not supported`);
  if (!isNumber(value) || rankOf(value) > LONG) throw cannotCast(value, 'long');
  if (conversion === 'd') return toText(value);
  const hex = BigInt.asUintN(value instanceof Long ? 64 : 32, BigInt(exactly(value))).toString(16);
  return conversion === 'X' ? hex.toUpperCase() : hex;
}

/** Like Java, and unlike `toFixed`, this rounds the shortest decimal: 1.005 becomes 1.01. */
function decimal(value: number, digits: number): string {
  meter.step(STEPS_PER_DECIMAL_FORMAT);
  if (!Number.isFinite(value)) return String(value);
  return value.toLocaleString('en-US', {
    useGrouping: false,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

function pad(text: string, flags: string, width: number): string {
  if (flags.includes('-')) return text.padEnd(width);
  if (!flags.includes('0')) return text.padStart(width);
  const sign = /^[-+]/.test(text) ? text[0] : '';
  return sign + text.slice(sign.length).padStart(width - sign.length, '0');
}
