import type { ServerResponse } from 'node:http';
import type { Rendered } from './presentation.js';

const VENDOR_TYPE = /^application\/vnd\.elasticsearch\+(?:json|x-ndjson)\s*;\s*compatible-with=(\d+)/;

export function send(response: ServerResponse, { status, body, isJson }: Rendered): void {
  response.writeHead(status, {
    // Elastic's clients refuse a server that does not say this.
    'X-Elastic-Product': 'Elasticsearch',
    'Content-Type': isJson ? jsonTypeFor(response.req.headers.accept) : 'text/plain; charset=UTF-8',
    'Content-Length': Buffer.byteLength(body),
  });
  response.end(body);
}

function jsonTypeFor(accept: string | undefined): string {
  const version = accept === undefined ? undefined : VENDOR_TYPE.exec(accept)?.[1];
  return version === undefined ? 'application/json' : `application/vnd.elasticsearch+json;compatible-with=${version}`;
}
