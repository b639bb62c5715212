import { illegalArgument } from '#shared/errors/common.js';
import { pathOf } from '../../pipeline/options.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';

export const rename: ProcessorFactory = (options) => {
  const field = options.template('field', pathOf);
  const targetField = options.template('target_field', pathOf);
  const ignoresMissing = options.boolean('ignore_missing');
  const overrides = options.boolean('override');
  return (document) => {
    const from = field(document);
    const value = from.find(document);
    if (value === undefined && ignoresMissing) return;
    if (value === undefined) throw illegalArgument(`field [${from.text}] doesn't exist`);
    const to = targetField(document);
    if (!overrides && to.find(document) !== undefined) throw illegalArgument(`field [${to.text}] already exists`);
    // It goes first, so that `a` can become `a.b`.
    from.remove(document);
    try {
      to.set(document, value);
    } catch (error) {
      from.restore(document, value);
      throw error;
    }
  };
};
