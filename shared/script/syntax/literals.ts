import { SyntaxFault } from '../errors.js';
import { Double, Float, longOf, type Value } from '../values/value.js';

/** `text` may have a minus sign, since the least int is no negated int. */
export function numberLiteral(text: string, at: number): Value {
  const isHex = /x/i.test(text);
  if (!isHex && /f$/i.test(text)) return new Float(Math.fround(parseFloat(text)));
  if (!isHex && /[.ed]/i.test(text)) return new Double(parseFloat(text));

  const isLong = /l$/i.test(text);
  const digits = text.replace(/^-|l$/gi, '');
  const magnitude = BigInt(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  const value = text.startsWith('-') ? -magnitude : magnitude;
  if (BigInt.asIntN(isLong ? 64 : 32, value) === value) return isLong ? longOf(value) : Number(value);
  const hint = isLong ? '' : ` If you want a long constant then change it to [${text}L].`;
  throw new SyntaxFault(`Invalid ${isLong ? 'long' : 'int'} constant [${text}].${hint}`, at);
}

export function stringLiteral(text: string): string {
  return text.slice(1, -1).replace(/\\(.)/g, '$1');
}
