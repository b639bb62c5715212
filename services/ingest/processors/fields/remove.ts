import { pathOf } from '../../pipeline/options.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';
import { templateOf } from '../../pipeline/templates.js';

export const remove: ProcessorFactory = (options) => {
  const names = options.strings('field') ?? options.missing('field');
  const fields = options.blaming('field', () => names.map((name) => templateOf(name, pathOf)));
  const ignoresMissing = options.boolean('ignore_missing');
  return (document) => {
    for (const field of fields) {
      const path = field(document);
      if (!ignoresMissing || path.find(document) !== undefined) path.remove(document);
    }
  };
};
