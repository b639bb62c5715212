import type { RemoteSource } from '#proto/v1/reindex.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { RemoteHost } from '#shared/rpc/remote-host.js';
import type { Call } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import type { Page, Source } from '../job.js';
import { RemoteClient } from './remote-client.js';
import { parsePage } from './remote-page.js';

/** Scrolls through another cluster by its REST API. */
export function remoteSource(clock: Clock, host: RemoteHost, remote: RemoteSource): Source {
  const client = new RemoteClient(clock, host, remote);
  const read = async (path: string, body: string, call: Call): Promise<Page> =>
    parsePage(await client.send('POST', path, body, call), (what) => client.failure(what, 500, 'status_exception'));

  return {
    first({ indices, body, scrollMs }, call) {
      const names = (indices?.expressions ?? []).map(encodeName).join(',');
      return read(`/${names}/_search?scroll=${scrollMs}ms`, body, call);
    },
    next: (scrollId, keepAliveMs, call) =>
      read('/_search/scroll', JSON.stringify({ scroll_id: scrollId, scroll: `${keepAliveMs}ms` }), call),
    close: (scrollId, call) =>
      client.send('DELETE', '/_search/scroll', JSON.stringify({ scroll_id: [scrollId] }), call),
  };
}

/** Dots alone would be a step in the path, however they were encoded. */
function encodeName(name: string): string {
  if (/^\.{0,2}$/.test(name) || !name.isWellFormed()) throw illegalArgument(`[${name}] is no name of an index`);
  return encodeURIComponent(name);
}
