import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { setMember } from '#shared/json/members.js';
import type { IngestDocument } from '../../pipeline/document.js';
import { type ProcessorFactory, readingField } from '../../pipeline/processor.js';
import { readSteps } from '../../pipeline/read-steps.js';
import type { Step } from '../../pipeline/step.js';
import { copyOf, expectList, textOf } from '../../pipeline/values.js';

/** Runs a processor for each element of a list or member of an object, which it finds in `_ingest._value`. */
export const foreach: ProcessorFactory = (options, catalog) => {
  const steps = readSteps([options.object('processor') ?? options.missing('processor')], catalog);
  if (steps.length !== 1) throw options.error('processor', 'Must specify exactly one processor type');
  const [step] = steps;

  return readingField(options, (value, document, field) => {
    const { ingest, trace } = document;
    const outer = { _key: ingest._key, _value: ingest._value };
    // A simulation shows the loop as one processor.
    document.trace = undefined;
    let result: Json;
    try {
      // The copy leaves the field whole if a turn fails, and ends the loop even if the processor adds to the field.
      const copy = copyOf(value);
      result = isObject(copy)
        ? overMembers(copy, step, document)
        : overElements(expectList(field.text, copy), step, document);
    } finally {
      Object.assign(ingest, outer);
      document.trace = trace;
    }
    field.set(document, result);
  });
};

function overElements(list: readonly Json[], step: Step, document: IngestDocument): Json[] {
  return list.map((element) => turn(element, step, document));
}

/** The processor may change `_ingest._key` too. An empty one removes the member. */
function overMembers(object: JsonObject, step: Step, document: IngestDocument): JsonObject {
  const { ingest } = document;
  const result: JsonObject = {};
  for (const [key, member = null] of Object.entries(object)) {
    ingest._key = key;
    const value = turn(member, step, document);
    const newKey = textOf(ingest._key ?? '');
    if (newKey !== '') setMember(result, newKey, value);
  }
  return result;
}

function turn(value: Json, step: Step, document: IngestDocument): Json {
  const { ingest } = document;
  ingest._value = value;
  if (!document.isDropped) step.run(document);
  return ingest._value ?? null;
}
