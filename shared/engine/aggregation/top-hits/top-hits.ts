import { stringify } from '#shared/json/stringify.js';
import { encodeHitList } from '../../fetch/hit-json.js';
import { readHitOptions } from '../../relations/hit-options.js';
import { parseSearchBody } from '../../search/search-body.js';
import type { SearchSpec } from '../../search/search-spec.js';
import { compareRanked } from '../../sort/compare-ranked.js';
import type { Aggregation, Definition } from '../aggregation.js';
import { Printed, type Result } from '../result.js';
import { TopHitsCollector, type TopHitsPartial } from './top-hits-collector.js';

export function parseTopHits({ name, options }: Definition): Aggregation<TopHitsPartial, null> {
  const spec = parseSearchBody(stringify(readHitOptions(options)));
  return {
    collector: (context) => new TopHitsCollector(name, spec, context),
    reducer: () => ({ reduce: (partials) => reduce(partials, spec) }),
  };
}

function reduce(partials: readonly TopHitsPartial[], { sort, from, size }: SearchSpec): Result {
  const total = partials.reduce((sum, partial) => sum + partial.total, 0);
  const maxScores = partials.flatMap(({ maxScore }) => maxScore ?? []);
  const candidates = partials.flatMap(({ hits }) =>
    hits.map((hit) => ({
      ...hit,
      sort: hit.sort.map(({ real, term, ...rest }) => ({
        ...rest,
        real: real === undefined ? undefined : Number(real),
        term: term === undefined ? undefined : Buffer.from(term, 'latin1'),
      })),
    })),
  );
  // The sort is stable, so ties go to the earlier shard.
  const page = candidates.sort((a, b) => compareRanked(a, b, sort)).slice(from, from + size);
  const maxScore = maxScores.length === 0 ? undefined : Math.max(...maxScores);
  return {
    hits: new Printed(
      encodeHitList(
        total,
        maxScore,
        page.map(({ json }) => json),
      ),
    ),
  };
}
