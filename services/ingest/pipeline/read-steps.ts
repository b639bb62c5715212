import type { ProcessorType } from '#shared/cluster/processor-types.js';
import { asPleiadError, PleiadError } from '#shared/errors/error.js';
import { isObject, type Json } from '#shared/json/json.js';
import { PROCESSORS } from '../processors/registry.js';
import type { Catalog } from './catalog.js';
import { Options } from './options.js';
import { conditionOf } from './scripts.js';
import { Step } from './step.js';

/** Reads a list such as `[{"set": {...}}, {"trim": {...}}]`. */
export function readSteps(entries: readonly Json[], catalog: Catalog): Step[] {
  return entries.flatMap((entry) => {
    if (!isObject(entry)) throw parseError('a processor must be an object, such as {"set": {...}}');
    return Object.entries(entry).map(([type, body = null]) => {
      try {
        return readStep(type, body, catalog);
      } catch (error) {
        throw blamed(asPleiadError(error), type, body);
      }
    });
  });
}

function readStep(type: string, body: Json, catalog: Catalog): Step {
  if (!Object.hasOwn(PROCESSORS, type)) throw parseError(`No processor type exists with name [${type}]`);
  const definition = type === 'script' && typeof body === 'string' ? { source: body } : body;
  if (!isObject(definition)) throw parseError(`the options of processor [${type}] must be an object`);
  const options = new Options(definition);
  const handlers = options.list('on_failure');
  if (handlers?.length === 0) throw options.error('on_failure', 'processors list cannot be empty');
  const condition = options.value('if');
  const step = new Step({
    type,
    tag: options.string('tag'),
    description: options.string('description'),
    condition: condition === undefined ? undefined : conditionOf(condition, catalog.definitions),
    processor: PROCESSORS[type as ProcessorType](options, catalog),
    ignoresFailure: options.boolean('ignore_failure'),
    onFailure: handlers && readSteps(handlers, catalog),
  });
  options.finish(`processor [${type}]`);
  return step;
}

/** Names the processor, unless the fault is known to lie in one within it. */
function blamed(error: PleiadError, type: string, body: Json): PleiadError {
  if (error.details.processor_type !== undefined) return error;
  const details: Record<string, string> = { ...error.details, processor_type: type };
  if (isObject(body) && typeof body.tag === 'string') details.processor_tag = body.tag;
  return new PleiadError(error.status, error.type, error.message, { details, cause: error.cause });
}

function parseError(reason: string): PleiadError {
  return new PleiadError(400, 'parse_exception', reason);
}
