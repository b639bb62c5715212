import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import type { Settings } from '#shared/settings/setting.js';
import { dateFormatOf } from '#shared/time/date-format.js';
import { mapperParsing } from '../errors.js';
import type { MappingTree, SourceOptions } from '../tree.js';
import { DynamicTemplate } from './dynamic-template.js';
import { readObject } from './read-node.js';

export function readMapping(json: JsonObject, settings: Settings): MappingTree {
  const reader = new ObjectReader('mappings', json, mapperParsing);
  const hasTemplates = reader.value('dynamic_templates') !== undefined;
  const tree: MappingTree = {
    root: readObject('', reader, settings),
    routingRequired: readSection(reader, '_routing', (routing) => routing.boolean('required')),
    timestampRequired: readSection(reader, '_data_stream_timestamp', (timestamp) => timestamp.boolean('enabled')),
    source: readSection(reader, '_source', readSourceOptions),
    meta: reader.object('_meta'),
    dateDetection: reader.boolean('date_detection'),
    numericDetection: reader.boolean('numeric_detection'),
    dynamicDateFormats: reader.strings('dynamic_date_formats')?.map((format) => dateFormatOf(format).name),
    dynamicTemplates: hasTemplates
      ? reader.list('dynamic_templates').map((json) => new DynamicTemplate(json))
      : undefined,
  };
  const unknown = reader.remainingKeys().map((key) => `[${key} : ${stringify(json[key])}]`);
  if (unknown.length > 0)
    throw mapperParsing(`Root mapping definition has unsupported parameters:  ${unknown.join(' ')}`);
  return tree;
}

function readSection<Value>(
  parent: ObjectReader,
  key: string,
  read: (section: ObjectReader) => Value,
): Value | undefined {
  const json = parent.object(key);
  if (json === undefined) return undefined;
  const section = new ObjectReader(key, json, mapperParsing);
  const value = read(section);
  section.finish();
  return value;
}

function readSourceOptions(source: ObjectReader): SourceOptions {
  return {
    enabled: source.boolean('enabled') ?? true,
    includes: source.strings('includes') ?? [],
    excludes: source.strings('excludes') ?? [],
  };
}
