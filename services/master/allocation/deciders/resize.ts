import { RecoverySource } from '#proto/internal/state.js';
import { holdsAll, resizeSourceOf, sourceShardsOf } from '#shared/cluster/resize.js';
import { type Decider, no, yes } from '../decider.js';

const NO_RESIZE = yes(() => 'the shard does not start from the shards of another index');
const WITH_SOURCES = yes(() => 'this node holds the source shards');

/** A primary that is shrunk, split or cloned starts where the segments of its sources are. */
export const resize: Decider = {
  name: 'resize',
  canAllocate({ index, shard, copy }, node, { state }) {
    if (copy.recoverySource !== RecoverySource.LOCAL_SHARDS) return NO_RESIZE;
    const source = resizeSourceOf(state, index);
    if (source === undefined) return no(() => `the source index [${index.origin?.resize?.index}] has been deleted`);
    if (holdsAll(node.id, source, sourceShardsOf(source, index, shard))) return WITH_SOURCES;
    return no(() => `this node does not hold a started copy of each source shard in [${source.name}]`);
  },
};
