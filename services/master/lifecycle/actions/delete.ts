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
  return { state: deleteIndices(subject.state, IndexSelector.create({ expressions: [subject.index.name] })) };
}
