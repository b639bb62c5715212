import type { ShardStats } from '#proto/v1/shards.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import { readReportFormat } from '../../reports/report-format.js';
import { renderCopyDetails } from '../../reports/shard-copy.js';
import { perIndex, perShard, primariesOf } from '../../reports/shard-groups.js';
import { readShardSections } from '../../reports/shard-sections.js';
import type { Route } from '../../route.js';

export const indexStats: Route = {
  endpoints: ['GET /_stats', 'GET /_stats/:metric', 'GET /:index/_stats', 'GET /:index/_stats/:metric'],
  prepare(request) {
    const { params } = request;
    const indices = readIndexSelector(params);
    const sectionsOf = readShardSections(request, 'metric');
    const forbidClosed = params.boolean('forbid_closed_indices') ?? true;
    const level = params.choice('level', ['cluster', 'indices', 'shards']);
    const format = readReportFormat(params);

    return async (backend, call) => {
      const { counts, shards } = await backend.indices.stats({ indices, forbidClosed }, call);
      const { state } = backend.view;
      const summarize = (copies: ShardStats[]): object => ({
        primaries: sectionsOf(primariesOf(copies), state),
        total: sectionsOf(copies, state),
      });
      const renderCopy = (copy: ShardStats): object => ({
        ...renderCopyDetails(copy, state),
        ...sectionsOf([copy], state),
      });
      const renderIndex = (copies: ShardStats[]): object => ({
        uuid: copies[0].indexUuid,
        ...summarize(copies),
        shards: level === 'shards' ? perShard(copies, renderCopy) : undefined,
      });
      const byIndex = level === 'cluster' ? undefined : perIndex(shards, renderIndex);
      return { json: format({ _shards: renderShardCounts(counts), _all: summarize(shards), indices: byIndex }) };
    };
  },
};
