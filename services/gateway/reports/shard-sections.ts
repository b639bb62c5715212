import type { ClusterState } from '#proto/internal/state.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { readMetrics } from '../dialect/metrics.js';
import type { RestRequest } from '../route.js';
import { completionSection, fielddataSection } from './field-sizes.js';
import { searchGroupsOf } from './search-groups.js';
import { UNCOUNTED_SECTIONS, figuresOf } from './shard-figures.js';

const SECTIONS = [...Object.keys({ ...figuresOf([]), ...UNCOUNTED_SECTIONS }), 'fielddata', 'completion'];

/** The one section that is not asked for by its own name. */
const metricOf = (section: string): string => (section === 'merges' ? 'merge' : section);

/**
 * Reads which sections of `_stats` a request wants, and returns what reports them for a set of shard copies. The
 * segments of a closed index count as unloaded, and are left out unless the request asks for them.
 */
export function readShardSections(
  request: RestRequest,
  metricParam: string,
): (shards: readonly ShardStats[], state: ClusterState) => Record<string, object> {
  const chosen = readMetrics(request, metricParam, SECTIONS.map(metricOf));
  const groups = request.params.list('groups') ?? [];
  const withFileSizes = request.params.boolean('include_segment_file_sizes');
  const withUnloaded = request.params.boolean('include_unloaded_segments');
  const fields = request.params.list('fields');
  const fielddataFields = request.params.list('fielddata_fields') ?? fields;
  const completionFields = request.params.list('completion_fields') ?? fields;

  return (shards, { indices }) => {
    const fielddata = fielddataSection(shards, fielddataFields);
    const completion = completionSection(shards, completionFields);
    const figures = figuresOf(shards);
    const fileSizes = { segment: { size_in_bytes: figures.store.size_in_bytes, description: 'Whole segments' } };
    const loaded = shards.filter(({ index }) => withUnloaded || !indices.get(index)?.closed);
    const segments = { ...figuresOf(loaded).segments, file_sizes: withFileSizes ? fileSizes : {} };
    const search = { ...figures.search, groups: searchGroupsOf(shards, groups) };
    const sections = Object.entries({ ...figures, ...UNCOUNTED_SECTIONS, fielddata, completion, search, segments });
    return Object.fromEntries(sections.filter(([section]) => chosen.has(metricOf(section))));
  };
}
