import type { ShardReader, ShardRefusal } from '../read/shard-reader.js';
import { type Fetched, fetchHits, type Queried, release, withOrigin } from './fetch-phase.js';
import { mergeHits, type Winner } from './merge-hits.js';
import { askTargets, type Plan } from './plan.js';
import { checkRefusals } from './search-failure.js';

export interface Outcome extends Fetched {
  readonly queried: readonly Queried[];
  /** Whether a copy answered the query, and was gone by the time of the fetch. */
  readonly lostCopy: boolean;
}

/** Throws if the plan cannot do without the shards that refuse the query. */
export async function queryThenFetch(reader: ShardReader, plan: Plan): Promise<Outcome> {
  const answers = await askTargets(reader, plan, (data, request, call) => data.query(request, call));
  const [first] = answers;
  if (answers.length === 1 && 'value' in first) {
    checkRefusals('query', plan.refusals, plan);
    const hits = plan.spec.fetch.explain ? withOrigin(first.value.hits, first) : first.value.hits;
    return { queried: [first], hits, refusals: plan.refusals, lostCopy: false };
  }

  const queried = answers.filter((answer) => 'value' in answer);
  const refusals = [...plan.refusals, ...answers.filter((answer) => 'error' in answer)];
  const winners = chooseWinners(reader, plan, queried, refusals);
  const fetched = await fetchHits(reader, queried, winners, plan);
  const lostCopy = fetched.refusals.some(({ error }) => error.status === 503 || error.status === 404);
  return { queried, hits: fetched.hits, refusals: [...refusals, ...fetched.refusals], lostCopy };
}

/** If the search ends here, its contexts are released. */
function chooseWinners(reader: ShardReader, plan: Plan, queried: Queried[], refusals: ShardRefusal[]): Winner[] {
  try {
    checkRefusals('query', refusals, plan);
    return mergeHits(
      queried.map(({ value }) => value.ranked),
      plan.spec,
    );
  } catch (error) {
    for (const answer of queried) release(reader, answer);
    throw error;
  }
}
