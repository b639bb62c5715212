// Many searches in one request: a line of options and a line of body for each.
import type { SearchRequest } from '#proto/v1/search.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { asList, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { Backend } from '../../backend.js';
import { renderError } from '../../dialect/failure.js';
import { Splice } from '#shared/json/splice.js';
import { decodeObject, required } from '../../http/body.js';
import { RequestParams } from '../../http/params.js';
import type { Params, Route } from '../../route.js';
import { mergeBodyParams } from './body-params.js';
import { encodeSearchReply } from './search-reply.js';
import { readSearchRequest, readSearchOptions } from './search-request.js';

const NEWLINE = 0x0a;
/** All their replies are held until the last has come. */
const SEARCHES_MAX = 10_000;
const DEFAULT_CONCURRENT_SEARCHES = 16;
const CONCURRENT_SEARCHES_MAX = 256;
/** A search's reply is held by itself, and then within the whole. */
const REPLY_COPIES = 2;
const NO_PARAMS = new RequestParams({}, {});

/** The URL's parameters that hold for each search whose header does not say otherwise. */
const INHERITED_PARAMS = [
  ...[
    'index',
    'type',
    'routing',
    'search_type',
    'typed_keys',
    'ccs_minimize_roundtrips',
    'max_concurrent_shard_requests',
  ],
  ...['pre_filter_shard_size', 'ignore_unavailable', 'allow_no_indices', 'expand_wildcards', 'ignore_throttled'],
];

/** Reads the second line of a search. What it returns gives the search body, and if it throws fails that search alone. */
export type BodyReader = (
  line: Buffer,
  toSearchBody: (bytes: Buffer) => string,
) => (backend: Backend, call: Call) => string | Promise<string>;

export const multiSearch = multiSearchRoute('_msearch', (line, toSearchBody) => {
  const body = toSearchBody(line);
  return () => body;
});

export function multiSearchRoute(path: string, readBody: BodyReader): Route {
  return {
    endpoints: [`GET /${path}`, `POST /${path}`, `GET /:index/${path}`, `POST /:index/${path}`],
    prepare(restRequest) {
      const { params } = restRequest;
      const isTotalAnInteger = params.boolean('rest_total_hits_as_int') ?? false;
      const concurrency = readConcurrency(params);
      const inherited = Object.fromEntries(INHERITED_PARAMS.map((name) => [name, params.string(name)]));
      const searches = splitSearches(required(restRequest.bytes())).map(([header, body]) => ({
        request: readHeader(decodeObject(header, parseJson) ?? {}, inherited),
        bodyOf: readBody(body, (bytes) => mergeBodyParams(bytes, NO_PARAMS, isTotalAnInteger)),
      }));

      return async (backend, call) => {
        const startMs = performance.now();
        const replies = await boundedMap(searches, concurrency, async ({ request, bodyOf }) => {
          try {
            const response = await backend.search.search({ ...request, body: await bodyOf(backend, call) }, call);
            const encoded = encodeSearchReply(response, isTotalAnInteger);
            restRequest.hold(encoded.length * REPLY_COPIES);
            return { status: 200, encoded };
          } catch (error) {
            const failure = toFailure(error);
            return { status: failure.status, encoded: stringify({ error: renderError(failure) }) };
          }
        });
        return { encoded: joinReplies(replies, Math.floor(performance.now() - startMs)) };
      };
    },
  };
}

function readConcurrency(params: Params): number {
  const concurrency = params.integer('max_concurrent_searches') ?? DEFAULT_CONCURRENT_SEARCHES;
  if (concurrency < 1) throw illegalArgument('maxConcurrentSearchRequests must be positive');
  return Math.min(concurrency, CONCURRENT_SEARCHES_MAX);
}

/** An empty line is a header without options, so blank lines are dropped only at the end and where one is left over. */
function splitSearches(bytes: Buffer): [Buffer, Buffer][] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start);
    if (end < 0 && !isBlank(bytes.subarray(start))) {
      throw illegalArgument('The msearch request must be terminated by a newline [\\n]');
    }
    if (end < 0) break;
    lines.push(bytes.subarray(start, end));
    start = end + 1;
    if (lines.length > 2 * SEARCHES_MAX + 1)
      throw illegalArgument(`An msearch request holds at most [${SEARCHES_MAX}] searches`);
  }
  lines.length = lines.findLastIndex((line) => !isBlank(line)) + 1;
  if (lines.length % 2 === 1 && isBlank(lines[0])) lines.shift();
  if (lines.length === 0) throw validationFailed('no requests added');
  if (lines.length % 2 === 1) throw illegalArgument('The last search of the msearch request has a header but no body');
  return Array.from({ length: lines.length / 2 }, (_, i) => [lines[2 * i], lines[2 * i + 1]]);
}

function isBlank(line: Buffer): boolean {
  return line.every((byte) => byte <= 0x20);
}

/** A header takes the parameters of a single search, under the same names. */
function readHeader(header: JsonObject, inherited: Record<string, string | undefined>): SearchRequest {
  const given = Object.entries(header).flatMap(([key, value]): [string, string][] =>
    value === undefined || value === null ? [] : [[key === 'indices' ? 'index' : key, asParam(key, value)]],
  );
  const params = new RequestParams({}, { ...inherited, ...Object.fromEntries(given) });
  const request = { ...readSearchRequest(params, ''), ...readSearchOptions(params) };
  const unknown = params.unread().find((name) => Object.hasOwn(header, name) && header[name] !== null);
  if (unknown !== undefined) throw illegalArgument(`key [${unknown}] is not supported in the metadata section`);
  return request;
}

function asParam(key: string, value: Json): string {
  const values = asList(value);
  if (!values.every(isScalar)) throw illegalArgument(`[${key}] in the metadata section takes plain values`);
  return values.join();
}

/** Each reply is an object, and gains its status before its closing brace. */
function joinReplies(
  replies: readonly { status: number; encoded: Buffer | string }[],
  tookMs: number,
): Buffer | string {
  const joined = new Splice().text(`{"took":${tookMs},"responses":[`);
  replies.forEach(({ status, encoded }, i) => {
    if (i > 0) joined.text(',');
    if (typeof encoded === 'string') joined.text(encoded.slice(0, -1));
    else joined.bytes(encoded.subarray(0, -1));
    joined.text(`,"status":${status}}`);
  });
  return joined.text(']}').finish();
}
