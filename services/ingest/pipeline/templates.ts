// Options that may hold Mustache, such as `{{user.name}}` or `{{_ingest.timestamp}}`.
import { isObject, type Json } from '#shared/json/json.js';
import { compileTemplate } from '#shared/script/mustache.js';
import type { IngestDocument } from './document.js';

export type Template<Value> = (document: IngestDocument) => Value;

/** `read` makes the option's value of its text: once if that is fixed, and else for each document. */
export function templateOf<Value>(text: string, read: (text: string) => Value): Template<Value> {
  if (!text.includes('{{')) {
    const fixed = read(text);
    return () => fixed;
  }
  const render = compileTemplate(text);
  return ({ source, metadata, ingest }) => read(render([{ _ingest: ingest, _source: source }, metadata, source]));
}

/** Renders the strings and keys of any JSON. Each document gets a copy of its own. */
export function valueTemplateOf(value: Json): Template<Json> {
  if (typeof value === 'string') return templateOf(value, String);
  if (Array.isArray(value)) {
    const items = value.map(valueTemplateOf);
    return (document) => items.map((item) => item(document));
  }
  if (!isObject(value)) return () => value;
  const members = Object.entries(value).map(
    ([key, member]) => [templateOf(key, String), valueTemplateOf(member ?? null)] as const,
  );
  return (document) => Object.fromEntries(members.map(([key, member]) => [key(document), member(document)]));
}
