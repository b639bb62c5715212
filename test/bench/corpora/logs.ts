import { Random } from '../random.js';
import type { CorpusSource } from './corpus.js';

export interface LogLine {
  readonly '@timestamp': string;
  readonly client_ip: string;
  readonly method: string;
  readonly path: string;
  readonly status: number;
  readonly bytes: number;
  /** In seconds. */
  readonly response_time: number;
  readonly user_agent: string;
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const SEED = 1;
const LINES = 1_000_000;
const START_MS = Date.UTC(2025, 0, 1);
const SPAN_MS = 30 * DAY_MS;
const VISITORS = 50_000;
const PAGES = 10_000;

/** A month of a web server's access log, in time order. A smaller share is the same month with less traffic. */
export const logs: CorpusSource<LogLine> = {
  name: 'logs',
  version: 1,
  mappings: {
    properties: {
      '@timestamp': { type: 'date' },
      client_ip: { type: 'ip' },
      method: { type: 'keyword' },
      path: { type: 'keyword' },
      status: { type: 'short' },
      bytes: { type: 'long' },
      response_time: { type: 'float' },
      user_agent: { type: 'text' },
    },
  },
  generate: (fraction) => logLines(Math.round(LINES * fraction), SEED),
};

const METHODS = Object.entries({ GET: 0.85, POST: 0.1, HEAD: 0.025, PUT: 0.017, DELETE: 0.008 });
const STATUSES = [
  [200, 0.8],
  [304, 0.08],
  [404, 0.05],
  [302, 0.025],
  [301, 0.015],
  [403, 0.01],
  [400, 0.008],
  [500, 0.007],
  [503, 0.003],
  [429, 0.002],
] as const;
const FOLDERS = ['products', 'blog', 'api/v1/orders', 'api/v1/users', 'static/img', 'static/js', 'docs', 'search'];
const BROWSERS = ['Chrome', 'Safari', 'Firefox', 'Edge', 'Opera'];
const SYSTEMS = ['Windows NT 10.0', 'Android 14', 'iPhone', 'Macintosh', 'X11; Linux'];

interface Visitor {
  readonly ip: string;
  readonly agent: string;
}

interface Page {
  readonly path: string;
  readonly bytes: number;
  readonly medianMs: number;
}

export function* logLines(count: number, seed: number): Generator<LogLine> {
  const random = new Random(seed);
  const visitors = Array.from({ length: VISITORS }, () => newVisitor(random));
  const pages = Array.from({ length: PAGES }, () => newPage(random));
  let timeMs = START_MS;
  for (let line = 0; line < count; line++) {
    timeMs += random.exponential(SPAN_MS / count / traffic(timeMs));
    yield visit(random, timeMs, random.popular(visitors), random.popular(pages));
  }
}

/** Requests relative to the day's mean: fewest at midnight, most at noon. */
function traffic(timeMs: number): number {
  return 1 - 0.6 * Math.cos((2 * Math.PI * timeMs) / DAY_MS);
}

function newVisitor(random: Random): Visitor {
  const octets = [random.between(1, 224), random.between(0, 256), random.between(0, 256), random.between(1, 255)];
  const browser = `${random.popular(BROWSERS)}/${random.between(110, 132)}.0`;
  return { ip: octets.join('.'), agent: `Mozilla/5.0 (${random.popular(SYSTEMS)}) ${browser}` };
}

function newPage(random: Random): Page {
  return {
    path: `/${random.popular(FOLDERS)}/${random.between(1, 1_000_000)}`,
    bytes: random.logNormal(8000, 1.3),
    medianMs: random.logNormal(40, 0.8),
  };
}

function visit(random: Random, timeMs: number, visitor: Visitor, page: Page): LogLine {
  const method = random.weighted(METHODS);
  const status = random.weighted(STATUSES);
  const hasBody = method !== 'HEAD' && status !== 304;
  const medianBytes = status === 200 ? page.bytes : 400;
  const medianMs = status >= 500 ? 20 * page.medianMs : page.medianMs;
  return {
    '@timestamp': new Date(timeMs).toISOString(),
    client_ip: visitor.ip,
    method,
    path: page.path,
    status,
    bytes: hasBody ? Math.round(random.logNormal(medianBytes, 0.2)) : 0,
    response_time: Math.ceil(random.logNormal(medianMs, 0.6)) / 1000,
    user_agent: visitor.agent,
  };
}
