import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import type { Catalog } from './catalog.js';
import type { IngestDocument } from './document.js';
import type { FieldPath } from './field-path.js';
import type { Options } from './options.js';
import { expectString } from './values.js';

/** Changes the document, or throws to fail it. */
export type Processor = (document: IngestDocument) => void;

/** Reads the options that are the processor's own, and throws if they are at fault. */
export type ProcessorFactory = (options: Options, catalog: Catalog) => Processor;

type Use<Value> = (value: Value, document: IngestDocument, field: FieldPath) => void;

/** For a processor that reads `field`, which must have a value unless `ignore_missing` is set. */
export function readingField(options: Options, use: Use<Exclude<Json, null>>): Processor {
  const field = options.path('field');
  const ignoresMissing = options.boolean('ignore_missing');
  return (document) => {
    const value = ignoresMissing ? (field.find(document) ?? null) : field.get(document);
    if (value !== null) use(value, document, field);
    else if (!ignoresMissing) throw illegalArgument(`field [${field.text}] is null, cannot process it.`);
  };
}

export function readingText(options: Options, use: Use<string>): Processor {
  return readingField(options, (value, document, field) => use(expectString(field.text, value), document, field));
}

/** For a processor that makes a new value of `field`'s, and puts it there or in `target_field`. */
export function replacingField(options: Options, replace: (value: Json, field: string) => Json): Processor {
  const processor = readingField(options, (value, document, { text }) => target.set(document, replace(value, text)));
  const target = options.path('target_field', options.string('field'));
  return processor;
}

/** Likewise for a string, or for each string of a list. */
export function replacingText(options: Options, replace: (text: string) => Json): Processor {
  return replacingField(options, (value, field) =>
    Array.isArray(value)
      ? value.map((item) => replace(expectString(field, item)))
      : replace(expectString(field, value)),
  );
}
