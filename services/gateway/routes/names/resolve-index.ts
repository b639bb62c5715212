import type { ResolvedIndex } from '#proto/v1/aliases.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import type { Route } from '../../route.js';

export const resolveIndex: Route = {
  endpoints: ['GET /_resolve/index/:name'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params, 'name') };
    return async (backend, call) => {
      const { indices, aliases, dataStreams } = await backend.aliases.resolveNames(request, call);
      return {
        json: {
          indices: indices.map(renderIndex),
          aliases: aliases.map((alias) => ({ name: alias.name, indices: alias.indices })),
          data_streams: dataStreams.map((stream) => ({
            name: stream.name,
            backing_indices: stream.indices,
            timestamp_field: stream.timestampField,
          })),
        },
      };
    };
  },
};

function renderIndex({ name, aliases, closed, hidden, dataStream }: ResolvedIndex): object {
  const attributes = [closed ? 'closed' : 'open', ...(hidden ? ['hidden'] : [])].sort();
  return { name, aliases: aliases.length > 0 ? aliases : undefined, attributes, data_stream: dataStream };
}
