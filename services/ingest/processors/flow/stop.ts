// The processors that end a document's way.
import { PleiadError } from '#shared/errors/error.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';

export const drop: ProcessorFactory = () => (document) => {
  document.isDropped = true;
};

export const fail: ProcessorFactory = (options) => {
  const message = options.template('message', String);
  return (document) => {
    throw new PleiadError(500, 'fail_processor_exception', message(document));
  };
};
