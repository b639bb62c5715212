import { illegalArgument } from '../errors/common.js';

const MS_PER_UNIT = new Map(
  Object.entries({ nanos: 1e-6, micros: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }),
);
const BYTE_UNITS = ['b', 'kb', 'mb', 'gb', 'tb', 'pb'];

/** `30s` is 30,000. `-1` and `0` need no unit. */
export function parseDurationMs(text: string, name: string): number {
  if (text === '-1' || text === '0') return Number(text);
  const [, amount, unit] = /^(\d+)\s*([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const scale = MS_PER_UNIT.get(unit);
  if (scale === undefined) throw unparsable(name, text, 'a time value');
  return Number(amount) * scale;
}

/** `1kb` and `1k` are 1,024. `-1` and `0` need no unit. */
export function parseBytes(text: string, name: string): number {
  if (text === '-1' || text === '0') return Number(text);
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const power = BYTE_UNITS.findIndex((known) => known === unit || known[0] === unit);
  if (power < 0) throw unparsable(name, text, 'a size in bytes');
  return Math.floor(Number(amount) * 1024 ** power);
}

function unparsable(name: string, text: string, kind: string): Error {
  return illegalArgument(
    `failed to parse setting [${name}] with value [${text}] as ${kind}: unit is missing or unrecognized`,
  );
}
