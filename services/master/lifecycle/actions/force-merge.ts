import { ForceMergeRequest } from '#proto/v1/indices.js';
import { isActive, primaryOf } from '#shared/cluster/shards.js';
import { fromFailure } from '#shared/errors/error.js';
import type { Action, Step } from '../action.js';
import { blockWrites } from './read-only.js';
import { readAtLeast } from './settings.js';

export const forceMerge: Action = {
  name: 'forcemerge',
  phases: ['hot', 'warm'],
  endsWrites: true,
  steps(options) {
    const maxSegments = readAtLeast(options, 'max_num_segments', 1) ?? options.missing('max_num_segments');
    return [blockWrites, awaitPrimaries, mergeDownTo(maxSegments)];
  },
};

const awaitPrimaries: Step = {
  name: 'wait-for-index-color',
  apply: ({ index }) => (index.shards.map(primaryOf).every(isActive) ? {} : { waiting: 'a primary is not active' }),
};

function mergeDownTo(maxSegments: number): Step {
  return {
    name: 'forcemerge',
    async perform({ index }, indices) {
      const request = ForceMergeRequest.create({ indices: { expressions: [index.name] }, maxSegments });
      const { successful, failures } = await indices.forceMerge(request);
      const failure = failures.at(0)?.reason;
      if (failure !== undefined) throw fromFailure(failure);
      // A copy that was away has missed the order.
      const active = index.shards.flatMap(({ copies }) => copies.filter(isActive));
      return successful >= active.length ? {} : undefined;
    },
  };
}
