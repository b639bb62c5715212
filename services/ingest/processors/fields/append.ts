import { asList, type Json } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { pathOf } from '../../pipeline/options.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { valueTemplateOf } from '../../pipeline/templates.js';

export const append: ProcessorFactory = (options) => {
  const field = options.template('field', pathOf);
  const valueOf = valueTemplateOf(options.value('value') ?? options.missing('value'));
  const allowsDuplicates = options.boolean('allow_duplicates', true);
  return (document) => {
    const path = field(document);
    const values = asList(valueOf(document));
    if (allowsDuplicates) return path.append(document, values);
    const added = newAmong(values, asList(path.find(document)));
    if (added.length > 0) path.append(document, added);
  };
};

function newAmong(values: readonly Json[], present: readonly Json[]): Json[] {
  const seen = new Set(present.map((value) => stringify(value)));
  return values.filter((value) => {
    const text = stringify(value);
    return !seen.has(text) && seen.add(text);
  });
}
