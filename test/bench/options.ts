import { isIPv4 } from 'node:net';
import { parseArgs } from 'node:util';
import { BenchFailure } from './failure.js';

const FLAGS = {
  sections: { fallback: '', help: 'sections to run, with commas between (default: all but scale)' },
  classes: { fallback: '', help: 'query classes to run (default: all)' },
  workloads: { fallback: '', help: 'bulk loads to run (default: all)' },
  clients: { fallback: '1,8', help: 'numbers of concurrent search clients' },
  fraction: { fallback: '1', help: 'share of each corpus to use' },
  queries: { fallback: '5000', help: 'distinct queries a class' },
  rounds: { fallback: '3', help: 'rounds of each measurement' },
  'round-seconds': { fallback: '1', help: 'length of a search round' },
  'warmup-seconds': { fallback: '120', help: "length of Pleiad's warm-up" },
  'peer-warmup-seconds': { fallback: '120', help: "length of the peer's warm-up" },
  'peer-url': { fallback: '', help: 'a server on this machine to compare with (also PEER_URL)' },
  'peer-cluster-url': { fallback: '', help: 'a cluster of two such servers, for the load with a replica' },
  'pleiad-url': { fallback: '', help: 'a running Pleiad on this machine to measure, instead of a new one' },
};
type Flag = keyof typeof FLAGS;

export interface Options {
  /** An empty list of names selects everything. */
  readonly sections: readonly string[];
  readonly classes: readonly string[];
  readonly workloads: readonly string[];
  readonly clients: readonly number[];
  readonly fraction: number;
  readonly queries: number;
  readonly rounds: number;
  readonly roundMs: number;
  readonly warmupMs: number;
  readonly peerWarmupMs: number;
  readonly peerUrl: URL | undefined;
  readonly peerClusterUrl: URL | undefined;
  readonly pleiadUrl: URL | undefined;
}

export function usage(): string {
  const lines = Object.entries(FLAGS).map(
    ([flag, { fallback, help }]) => `  --${flag.padEnd(21)}${help}${fallback && ` (default: ${fallback})`}`,
  );
  return ['Options, also read from the environment (--round-seconds is BENCH_ROUND_SECONDS):', ...lines].join('\n');
}

export function parseOptions(args: string[], env: NodeJS.ProcessEnv): Options {
  const given = parseFlags(args);
  const text = (flag: Flag): string =>
    given[flag] || env[`BENCH_${flag.toUpperCase().replaceAll('-', '_')}`] || FLAGS[flag].fallback;
  const list = (flag: Flag): string[] => text(flag).split(',').filter(Boolean);
  const number = (flag: Flag, rule: NumberRule): number => parseNumber(flag, text(flag), rule);
  return {
    sections: list('sections'),
    classes: list('classes'),
    workloads: list('workloads'),
    clients: list('clients').map((count) => parseNumber('clients', count, COUNT)),
    fraction: number('fraction', SHARE),
    queries: number('queries', COUNT),
    rounds: number('rounds', COUNT),
    roundMs: number('round-seconds', POSITIVE) * 1000,
    warmupMs: number('warmup-seconds', NOT_NEGATIVE) * 1000,
    peerWarmupMs: number('peer-warmup-seconds', NOT_NEGATIVE) * 1000,
    peerUrl: loopbackUrl(text('peer-url') || env.PEER_URL),
    peerClusterUrl: loopbackUrl(text('peer-cluster-url')),
    pleiadUrl: loopbackUrl(text('pleiad-url')),
  };
}

/** The entries with the given names, in the registry's order. */
export function select<T extends { name: string }>(kind: string, all: readonly T[], names: readonly string[]): T[] {
  const known = all.map((entry) => entry.name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new BenchFailure(`There is no ${kind} [${unknown}]. Choose from ${known.join(', ')}.`);
  return all.filter((entry) => names.length === 0 || names.includes(entry.name));
}

function parseFlags(args: string[]): Partial<Record<string, string>> {
  const options = Object.fromEntries(Object.keys(FLAGS).map((flag) => [flag, { type: 'string' as const }]));
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new BenchFailure(`${(error as Error).message}\n${usage()}`);
  }
}

interface NumberRule {
  readonly expected: string;
  readonly holds: (value: number) => boolean;
}
const COUNT: NumberRule = { expected: 'a whole number above 0', holds: (n) => Number.isInteger(n) && n > 0 };
const SHARE: NumberRule = { expected: 'a number from 0.001 to 1', holds: (n) => n >= 0.001 && n <= 1 };
const POSITIVE: NumberRule = { expected: 'a number above 0', holds: (n) => n > 0 };
const NOT_NEGATIVE: NumberRule = { expected: 'a number, 0 or more', holds: (n) => n >= 0 };

function parseNumber(flag: Flag, text: string, rule: NumberRule): number {
  const value = Number(text);
  if (Number.isFinite(value) && rule.holds(value)) return value;
  throw new BenchFailure(`--${flag} takes ${rule.expected}, not [${text}].`);
}

/** The benchmark saturates a server, so it must never reach another machine. */
function loopbackUrl(text: string | undefined): URL | undefined {
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' && isLoopback(url.hostname) && url.href === `${url.origin}/`) return url;
  throw new BenchFailure(`The benchmark only loads servers on this machine, as http://127.0.0.1:PORT, not [${text}].`);
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '[::1]' || (isIPv4(host) && host.startsWith('127.'));
}
