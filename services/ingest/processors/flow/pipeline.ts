import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { ProcessorFactory } from '../../pipeline/processor.js';

const DEPTH_MAX = 100;

export class MissingPipeline extends PleiadError {
  constructor(id: string) {
    super(500, 'illegal_state_exception', `Pipeline processor configured for non-existent pipeline [${id}]`);
  }
}

export class PipelineCycle extends PleiadError {
  constructor(id: string) {
    super(500, 'illegal_state_exception', `Cycle detected for pipeline: ${id}`);
  }
}

/** The inner pipeline is looked up for each document, so it may be defined after the outer. */
export const pipeline: ProcessorFactory = (options, catalog) => {
  const name = options.template('name', String);
  const ignoresMissing = options.boolean('ignore_missing_pipeline');
  return (document) => {
    const id = name(document);
    if (document.pipelines.includes(id)) throw new PipelineCycle(id);
    if (document.pipelines.length >= DEPTH_MAX)
      throw illegalArgument(`pipelines are nested deeper than [${DEPTH_MAX}]`);
    const inner = catalog.pipeline(id);
    if (inner !== undefined) inner.run(document);
    else if (!ignoresMissing) throw new MissingPipeline(id);
  };
};
