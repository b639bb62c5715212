import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { IndexSelector } from '#proto/v1/common.js';
import { deleteIndices } from '../../metadata/delete-index.js';
import type { Action, Outcome, Subject } from '../action.js';
import { stillWrittenTo } from './read-only.js';

export const deleteIndex: Action = {
  name: 'delete',
  phases: ['delete'],
  steps(options) {
    // Elasticsearch writes this into every policy that it shows. No index here has such a snapshot to delete.
    options.boolean('delete_searchable_snapshot');
    return [{ name: 'delete', apply: remove }];
  },
};

function remove(subject: Subject): Outcome {
  const waiting = stillWrittenTo(subject);
  if (waiting) return { waiting };
  return { state: withoutIndex(subject.state, subject.index) };
}

export function withoutIndex(state: ClusterState, { name }: IndexState): ClusterState {
  return deleteIndices(state, IndexSelector.create({ expressions: [name] }));
}
