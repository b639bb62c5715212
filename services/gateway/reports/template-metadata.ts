// What the cluster state's `metadata` says of templates, data streams and rollovers.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { SettingsFormat } from '../dialect/settings-format.js';
import { renderComponentTemplate, renderIndexTemplate, renderLegacyTemplate } from '../dialect/templates.js';

export function renderTemplateMetadata(state: ClusterState, format: SettingsFormat): object {
  return {
    templates: byName(state.legacyTemplates, (template) => renderLegacyTemplate(template, format)),
    ...section('index_template', state.indexTemplates, (template) => renderIndexTemplate(template, format)),
    ...section('component_template', state.componentTemplates, (template) => renderComponentTemplate(template, format)),
    ...section('data_stream', state.dataStreams, ({ timestampField, indices, generation, hidden }, name) => ({
      name,
      timestamp_field: { name: timestampField },
      indices: indices.map((index) => ({ index_name: index, index_uuid: state.indices.get(index)?.uuid })),
      generation,
      hidden,
    })),
  };
}

export function renderRollovers({ rollovers }: IndexState): object {
  return byName(rollovers, ({ metConditions, timeMs }) => ({
    met_conditions: Object.fromEntries(metConditions),
    time: timeMs,
  }));
}

type Render<Value> = (value: Value, name: string) => object;

/** Elasticsearch wraps each of these in its key twice. */
function section<Value>(key: string, values: Map<string, Value>, render: Render<Value>): object {
  return values.size === 0 ? {} : { [key]: { [key]: byName(values, render) } };
}

function byName<Value>(values: Map<string, Value>, render: Render<Value>): object {
  return Object.fromEntries([...values].map(([name, value]) => [name, render(value, name)]));
}
