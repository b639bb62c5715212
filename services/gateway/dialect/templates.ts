// Templates as Elasticsearch spells them.
import type {
  ComponentTemplate,
  DataStreamOptions,
  IndexTemplate,
  LegacyTemplate,
  TemplateContent,
} from '#proto/v1/templates.js';
import { TIMESTAMP_FIELD } from '#shared/engine/mapping/timestamp.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readSettings } from '#shared/settings/flatten.js';
import { readAliases, renderAliases } from './aliases.js';
import { checkInt32 } from './int32.js';
import type { SettingsFormat } from './settings-format.js';

/** Reads all of an object, and refuses the keys that `read` leaves. */
export function readWhole<Value>(name: string, json: JsonObject, read: (reader: ObjectReader) => Value): Value {
  const reader = new ObjectReader(name, json, (reason) => new PleiadError(400, 'x_content_parse_exception', reason));
  const value = read(reader);
  reader.finish();
  return value;
}

export function readIndexTemplate(json: JsonObject): IndexTemplate {
  return readWhole('index_template', json, (body) => ({
    indexPatterns: body.strings('index_patterns') ?? [],
    content: readSection(body, 'template', readContent),
    composedOf: body.strings('composed_of') ?? [],
    priority: readLong(body, 'priority'),
    version: readLong(body, 'version'),
    meta: encode(body.object('_meta')),
    dataStream: readSection(body, 'data_stream', readStreamOptions),
    allowAutoCreate: body.boolean('allow_auto_create'),
    optionalComponents: body.strings('ignore_missing_component_templates') ?? [],
  }));
}

export function readComponentTemplate(json: JsonObject): ComponentTemplate {
  return readWhole('component_template', json, (body) => ({
    content: readSection(body, 'template', readContent) ?? body.missing('template'),
    version: readLong(body, 'version'),
    meta: encode(body.object('_meta')),
  }));
}

export function readLegacyTemplate(json: JsonObject, defaultOrder = 0): LegacyTemplate {
  return readWhole('template', json, (body) => {
    // `template` is the older name of `index_patterns`.
    const [patterns, pattern] = [body.strings('index_patterns'), body.strings('template')];
    return {
      indexPatterns: patterns ?? pattern ?? [],
      content: readContent(body),
      order: checkInt32('order', body.integer('order') ?? defaultOrder)!,
      version: readLong(body, 'version'),
    };
  });
}

export function readContent(body: ObjectReader): TemplateContent {
  const mappings = body.object('mappings');
  if (mappings?._doc !== undefined) throw illegalArgument('The mapping definition cannot be nested under a type');
  return {
    settings: encode(body.object('settings')),
    mappings: encode(mappings),
    aliases: readAliases(body.object('aliases')),
  };
}

export function renderIndexTemplate(template: IndexTemplate, formatSettings: SettingsFormat): object {
  const { content, dataStream, optionalComponents } = template;
  return {
    index_patterns: template.indexPatterns,
    template: content && renderContent(content, formatSettings),
    composed_of: template.composedOf,
    priority: template.priority,
    version: template.version,
    _meta: decode(template.meta),
    data_stream: dataStream && { hidden: dataStream.hidden, allow_custom_routing: false },
    allow_auto_create: template.allowAutoCreate,
    ignore_missing_component_templates: optionalComponents.length > 0 ? optionalComponents : undefined,
  };
}

export function renderComponentTemplate(template: ComponentTemplate, formatSettings: SettingsFormat): object {
  const { content, version, meta } = template;
  return { template: content && renderContent(content, formatSettings), version, _meta: decode(meta) };
}

export function renderLegacyTemplate(template: LegacyTemplate, formatSettings: SettingsFormat): object {
  const { order, version, indexPatterns, content } = template;
  const { settings = {}, mappings = {}, aliases = {} } = content ? renderContent(content, formatSettings) : {};
  return { order, version, index_patterns: indexPatterns, settings, mappings, aliases };
}

/** Leaves out the parts that were not given. */
export function renderContent(
  { settings, mappings, aliases }: TemplateContent,
  formatSettings: SettingsFormat,
): { settings?: object; mappings?: Json; aliases?: object } {
  return {
    settings: settings === '' ? undefined : formatSettings(readSettings(settings)),
    mappings: decode(mappings),
    aliases: aliases.size === 0 ? undefined : renderAliases(aliases),
  };
}

function readStreamOptions(options: ObjectReader): DataStreamOptions {
  // OpenSearch's templates name the field.
  const timestamp = readSection(options, 'timestamp_field', (field) => field.string('name')) ?? TIMESTAMP_FIELD;
  if (timestamp !== TIMESTAMP_FIELD)
    throw illegalArgument(`a [timestamp_field] other than [${TIMESTAMP_FIELD}] is not supported`);
  if (options.boolean('allow_custom_routing')) throw illegalArgument('[allow_custom_routing] is not supported');
  return { hidden: options.boolean('hidden') ?? false };
}

function readSection<Value>(
  body: ObjectReader,
  key: string,
  read: (section: ObjectReader) => Value,
): Value | undefined {
  const json = body.object(key);
  return json && readWhole(key, json, read);
}

function readLong(body: ObjectReader, key: string): number | undefined {
  const value = body.integer(key);
  if (value === undefined || Number.isSafeInteger(value)) return value;
  throw body.error(`[${key}] is out of range: [${body.string(key)}]`);
}

function encode(json: JsonObject | undefined): string {
  return json === undefined ? '' : stringify(json);
}

function decode(json: string): Json | undefined {
  return json === '' ? undefined : parseExact(json);
}
