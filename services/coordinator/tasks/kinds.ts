import type { ScrollRequest, SearchRequest } from '#proto/v1/search.js';
import type { TaskKind } from './running-task.js';

export const SEARCH: TaskKind<SearchRequest> = {
  action: 'indices:data/read/search',
  cancellable: true,
  describe: ({ indices, body }) => `indices[${indices?.expressions.join(',') ?? ''}], source[${body.trim() || '{}'}]`,
};

/** A scroll's id is all that it takes to read it, and so is not shown. */
export const SCROLL: TaskKind<ScrollRequest> = {
  action: 'indices:data/read/scroll',
  cancellable: true,
  describe: ({ keepAliveMs }) => (keepAliveMs === undefined ? '' : `scroll[${keepAliveMs}ms]`),
};

export const LISTING: TaskKind<unknown> = {
  action: 'cluster:monitor/tasks/lists',
  cancellable: false,
  describe: () => '',
};

/** One node's part of a listing. */
export const NODE_LISTING: TaskKind<unknown> = { ...LISTING, action: `${LISTING.action}[n]` };
