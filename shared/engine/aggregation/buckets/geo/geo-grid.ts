import type { Numeric } from '../../../numeric.js';
import type { Definition } from '../../aggregation.js';
import { readAtLeast } from '../../options.js';
import { longOf } from '../../portable.js';
import { COUNT_DESCENDING } from '../order.js';
import { shardTerms } from '../terms/shard-terms.js';
import { compareTerms } from '../terms/term-style.js';
import { defaultShardSize, type TermsRequest } from '../terms/terms-request.js';
import { type TermsAggregation, topTerms } from '../terms/terms.js';
import { cellSource, type Grid, readGeohashGrid, readTileGrid } from './grids.js';

export function parseGeohashGrid(definition: Definition): TermsAggregation {
  return fullestCells(readGeohashGrid(definition.options), definition);
}

export function parseGeotileGrid(definition: Definition): TermsAggregation {
  return fullestCells(readTileGrid(definition.options), definition);
}

function fullestCells(grid: Grid, { options, children }: Definition): TermsAggregation {
  const size = readAtLeast(options, 'size', 1) ?? 10_000;
  const request: TermsRequest = {
    children,
    order: [COUNT_DESCENDING, { by: '_key', descending: true }],
    size,
    shardSize: Math.max(size, readAtLeast(options, 'shard_size', 1) ?? defaultShardSize(size)),
    minDocCount: 1,
    shardMinDocCount: 0,
    showsErrors: 'never',
  };
  return topTerms(request, {
    bind: (context) => shardTerms(cellSource(grid, context), context),
    style: () => ({
      type: options.name,
      termOf: longOf,
      compare: compareTerms,
      show: (cell) => ({ key: grid.spell(cell as Numeric) }),
    }),
  });
}
