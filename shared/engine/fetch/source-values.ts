import { isObject, type Json } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';

/** The values at a path of a source. A key may have dots of its own, and an array may come at any level. */
export function valuesAt(value: Json | undefined, path: string, isOneValue?: (array: Json[]) => boolean): Json[] {
  if (value === undefined) return [];
  if (Array.isArray(value) && !(path === '' && isOneValue?.(value))) {
    return value.flatMap((item) => valuesAt(item, path, isOneValue));
  }
  if (path === '') return [value];
  if (!isObject(value)) return [];
  if (!path.includes('.')) return valuesAt(memberOf(value, path), '', isOneValue);
  const names = path.split('.');
  return names.flatMap((_, i) => {
    const [key, rest] = [names.slice(0, i + 1).join('.'), names.slice(i + 1).join('.')];
    return valuesAt(memberOf(value, key), rest, isOneValue);
  });
}
