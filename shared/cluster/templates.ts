// Which templates a new index takes. Their contents are layers, each of which overrides those before it.
import type { ClusterState } from '#proto/internal/state.js';
import type { IndexTemplate, LegacyTemplate, TemplateContent } from '#proto/v1/templates.js';
import { readSettings, type SettingChanges } from '../settings/flatten.js';
import { hiddenSetting } from '../settings/index-settings.js';
import { Settings } from '../settings/setting.js';
import { wildcardMatcher } from '../text/wildcard.js';

export type Named<Template> = readonly [name: string, template: Template];

/** The settings that templates would give to an index or a data stream of this name. */
export function templateSettingsFor(state: ClusterState, name: string): Settings {
  const [, template] = indexTemplateFor(state, name) ?? [];
  return settingsOf(template === undefined ? legacyLayersFor(state, name) : layersOf(state, template));
}

export function indexTemplateFor(state: ClusterState, name: string, hidden = false): Named<IndexTemplate> | undefined {
  const matching = [...state.indexTemplates].filter(([, template]) => matches(template, name, hidden));
  return matching.sort(([, a], [, b]) => (b.priority ?? 0) - (a.priority ?? 0)).at(0);
}

export function layersOf(state: ClusterState, template: IndexTemplate): TemplateContent[] {
  const components = template.composedOf.map((name) => state.componentTemplates.get(name)?.content);
  return [...components, template.content].filter((content) => content !== undefined);
}

/** If the request does not say whether the index is `hidden`, the templates do. */
export function legacyLayersFor(state: ClusterState, name: string, hidden?: boolean): TemplateContent[] {
  const layers = [...state.legacyTemplates]
    .filter(([, template]) => matches(template, name, hidden ?? false))
    .sort(([nameOfA, a], [nameOfB, b]) => a.order - b.order || (nameOfA < nameOfB ? -1 : 1))
    .flatMap(([, { content }]) => content ?? []);
  return hidden === undefined && settingsOf(layers).get(hiddenSetting) ? legacyLayersFor(state, name, true) : layers;
}

/** A null takes back what an earlier layer set. */
export function settingsOf(layers: readonly TemplateContent[]): Settings {
  const changes: SettingChanges = new Map(layers.flatMap(({ settings }) => [...readSettings(settings)]));
  return new Settings(new Map([...changes].flatMap(([key, value]) => (value === null ? [] : [[key, value]]))));
}

/** A template for all indices passes over the hidden ones. */
function matches({ indexPatterns }: IndexTemplate | LegacyTemplate, name: string, hidden: boolean): boolean {
  if (hidden && indexPatterns.includes('*')) return false;
  return indexPatterns.some((pattern) => wildcardMatcher(pattern)(name));
}
