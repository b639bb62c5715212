import { asBoolean } from '#shared/script/values/casts.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import { parseScript, searchScript } from '../../script/search-script.js';
import { AllFilter } from '../matchers/filters.js';
import { objectQuery } from '../parser.js';
import { constantQuery } from '../query.js';
import { retainHits } from './rescoring-matcher.js';

/** Puts it last in a conjunction, where it sees only what every other clause has let through. */
const COST_FACTOR = 1000;

export const script = objectQuery((options, { context, boost }) => {
  const { shard } = context;
  context.checkExpensive('[script] queries');
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  const compiled = searchScript(spec, shard, { variables: [] });
  return constantQuery(
    boost,
    (segment, leaf) => {
      const test = compiled.forLeaf(leaf, asBoolean);
      const all = new AllFilter(segment);
      return {
        cost: segment.docCount * COST_FACTOR,
        countMin: 0,
        countMax: segment.docCount,
        nextWindow: (window) => all.nextWindow(window),
        narrow: (window, hits) => retainHits(segment.workspace, hits, (doc) => test(window * WINDOW_DOCS + doc)),
      };
    },
    () => `ScriptQuery(${spec.source})`,
  );
});
