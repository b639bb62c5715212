import type { ProcessorFactory } from '../../pipeline/processor.js';
import { rewriterOf } from '../../pipeline/scripts.js';

const SCRIPT_KEYS = ['source', 'inline', 'id', 'lang', 'params'];

export const script: ProcessorFactory = (options, { definitions }) => {
  const given = SCRIPT_KEYS.filter((key) => options.value(key) !== undefined);
  return rewriterOf(Object.fromEntries(given.map((key) => [key, options.value(key)])), definitions);
};
