import { unescape } from 'node:querystring';
import { illegalArgument } from '../errors/common.js';

/** As a form's value is read: `+` is a space, and bytes that are no UTF-8 become U+FFFD. */
export function urlDecode(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text))
    throw illegalArgument(`Could not URL-decode [${text}]: a [%] lacks its two digits`);
  return unescape(text.replaceAll('+', ' '));
}
