import type { Json } from '#shared/json/json.js';
import { type Options, pathOf } from '../../pipeline/options.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { type Template, valueTemplateOf } from '../../pipeline/templates.js';
import { copyOf } from '../../pipeline/values.js';

export const set: ProcessorFactory = (options) => {
  const field = options.template('field', pathOf);
  const overrides = options.boolean('override', true);
  const ignoresEmpty = options.boolean('ignore_empty_value');
  const valueOf = readValue(options, ignoresEmpty);
  return (document) => {
    const path = field(document);
    if (!overrides && (path.find(document) ?? null) !== null) return;
    const value = valueOf(document);
    if (!ignoresEmpty || (value !== null && value !== '')) path.set(document, value);
  };
};

function readValue(options: Options, mayBeMissing: boolean): Template<Json> {
  const value = options.value('value');
  if (options.value('copy_from') === undefined) return valueTemplateOf(value ?? options.missing('value'));
  if (value !== undefined)
    throw options.error('copy_from', 'cannot set both `copy_from` and `value` in the same processor');
  const origin = options.path('copy_from');
  return (document) => copyOf(mayBeMissing ? (origin.find(document) ?? null) : origin.get(document));
}
