import { illegalArgument } from '#shared/errors/common.js';

/** For a contract's `int32` field, which could not carry a larger number to another process. */
export function checkInt32(name: string, value: number | undefined): number | undefined {
  if (value === undefined || value === (value | 0)) return value;
  throw illegalArgument(`[${name}] is out of range: [${value}]`);
}
