import type { ClusterState } from '#proto/internal/state.js';
import { type IndexTemplate, TemplateContent } from '#proto/v1/templates.js';
import { layersOf, settingsOf } from '#shared/cluster/templates.js';
import { TIMESTAMP_FIELD } from '#shared/engine/mapping/timestamp.js';
import { stringify } from '#shared/json/stringify.js';
import { readIndexSettings } from '../index-settings.js';
import { readMappingJson } from '../mappings.js';
import { overlayMappings, type Precedence } from './overlay-mappings.js';

const STREAM_DEFAULTS = TemplateContent.create({
  mappings: stringify({ properties: { [TIMESTAMP_FIELD]: { type: 'date', ignore_malformed: false } } }),
});
const STREAM_RULES = TemplateContent.create({ mappings: stringify({ _data_stream_timestamp: { enabled: true } }) });

/** What an index template and its components give to an index. */
export function contentOf(state: ClusterState, template: IndexTemplate, indexName: string): TemplateContent {
  const layers = layersOf(state, template);
  const all = template.dataStream === undefined ? layers : [STREAM_DEFAULTS, ...layers, STREAM_RULES];
  return namedFor(indexName, compose(all, 'composable'));
}

/** The layers as one. Their settings must be normalized. */
export function compose(layers: readonly TemplateContent[], precedence: Precedence): TemplateContent {
  const mappings = layers.filter((layer) => layer.mappings !== '').map((layer) => readMappingJson(layer.mappings));
  return {
    settings: settingsOf(layers).encode(),
    mappings: mappings.length === 0 ? '' : stringify(overlayMappings(mappings, precedence)),
    aliases: new Map(layers.flatMap(({ aliases }) => [...aliases])),
  };
}

export function namedFor(indexName: string, content: TemplateContent): TemplateContent {
  const aliases = [...content.aliases].map(([name, alias]) => [name.split('{index}').join(indexName), alias] as const);
  return { ...content, aliases: new Map(aliases) };
}

/** With flat settings under their full names, so that layers agree on what a setting is called. */
export function normalized({ settings, mappings, aliases }: TemplateContent): TemplateContent {
  const changes = readIndexSettings(settings);
  return { settings: settings === '' ? '' : stringify(Object.fromEntries(changes)), mappings, aliases };
}
