import { toFailure } from '#shared/errors/error.js';
import { parseExact } from '#shared/json/parse.js';
import { filterPaths } from '#shared/json/path-filter.js';
import { stringify } from '#shared/json/stringify.js';
import { renderError } from '../dialect/failure.js';
import type { Params, Reply } from '../route.js';

/** The parameters that every route takes, which shape a reply without changing what is done. */
export interface Presentation {
  readonly pretty: boolean;
  readonly errorTrace: boolean;
  readonly filterPath: readonly string[];
}

export const PLAIN: Presentation = { pretty: false, errorTrace: false, filterPath: [] };

/** A reply as it goes on the wire. */
export interface Rendered {
  readonly status: number;
  readonly body: Uint8Array | string;
  readonly isJson: boolean;
  readonly headers?: Readonly<Record<string, string>>;
}

export function readPresentation(params: Params): Presentation {
  // Routes whose replies hold sizes or durations act on it. For the others it holds as it is.
  params.boolean('human');
  return {
    pretty: params.boolean('pretty') ?? false,
    errorTrace: params.boolean('error_trace') ?? false,
    filterPath: params.list('filter_path') ?? PLAIN.filterPath,
  };
}

export function renderReply(reply: Reply, { pretty, filterPath }: Presentation): Rendered {
  const status = reply.status ?? 200;
  if ('text' in reply) return { status, body: reply.text, isJson: false, headers: reply.headers };

  const encoded = 'encoded' in reply ? reply.encoded : stringify(reply.json);
  if (!pretty && filterPath.length === 0) return { status, body: encoded, isJson: true };

  const json = parseExact(typeof encoded === 'string' ? encoded : Buffer.from(encoded).toString());
  const kept = filterPath.length > 0 ? filterPaths(json, filterPath) : json;
  return { status, body: pretty ? `${stringify(kept, 2)}\n` : stringify(kept), isJson: true };
}

/** `filter_path` does not apply: it would hide the error. */
export function renderThrown(thrown: unknown, { pretty, errorTrace }: Presentation): Rendered {
  const failure = toFailure(thrown);
  const trace = errorTrace && thrown instanceof Error ? thrown.stack : undefined;
  const json = { error: { ...renderError(failure), stack_trace: trace }, status: failure.status };
  return renderReply({ status: failure.status, json }, { ...PLAIN, pretty });
}
