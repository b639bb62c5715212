import { isScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { asDouble } from '#shared/script/values/casts.js';
import { WINDOW_DOCS } from '../../kernels/window.js';
import { parseScript, searchScript } from '../../script/search-script.js';
import { DocumentValues } from '../../segment/columns/document-values.js';
import type { Leaf } from '../../segment/leaf.js';
import { booleanQuery, checkClauseCount, someMatchers } from '../compound/bool.js';
import { minimumShouldMatch } from '../compound/minimum-should-match.js';
import { AllFilter } from '../matchers/filters.js';
import type { Filter } from '../matchers/matcher.js';
import { fieldQuery, type Scope } from '../parser.js';
import { constantQuery, type Query } from '../query.js';
import { retainHits } from '../scoring/rescoring-matcher.js';
import { valueQuery } from './term.js';

/** How many of the terms each document of a leaf must have. */
type Demand = (leaf: Leaf) => (doc: number) => number;

const DEMAND_KEYS = ['minimum_should_match_field', 'minimum_should_match_script', 'minimum_should_match'];

/** The documents that have enough of the terms, where each document may say how many are enough. */
export const termsSet = fieldQuery(undefined, (name, options, scope) => {
  const values = options.value('terms') ?? options.missing('terms');
  if (!Array.isArray(values) || !values.every(isScalar)) throw options.error('[terms] must be an array of values');
  checkClauseCount(values.length);
  if (options.remainingKeys().filter((key) => DEMAND_KEYS.includes(key)).length !== 1)
    throw options.error(`requires exactly one of [${DEMAND_KEYS.join(', ')}]`);
  const should = values.map((value) => valueQuery(name, value, scope));
  const rule = options.string('minimum_should_match');
  if (rule !== undefined) return booleanQuery({ should, shouldMin: minimumShouldMatch(rule, should.length) });

  const field = options.string('minimum_should_match_field');
  const demand = field === undefined ? scriptDemand(options, should.length, scope) : fieldDemand(field, scope);
  const enough = constantQuery(
    1,
    (_, leaf) => enoughOf(should, leaf, demand(leaf)),
    () => `minimum_should_match(${field ?? 'script'})`,
  );
  return booleanQuery({ should, shouldMin: 1, filter: [enough] });
});

function fieldDemand(name: string, { context }: Scope): Demand {
  const field = context.shard.mapping.field(name);
  if (field === undefined) throw context.error(`failed to find minimum_should_match field [${name}]`);
  if (!field.hasColumn || field.numbers === undefined)
    throw context.error(`the minimum_should_match field [${name}] must have numbers, with doc values`);
  return ({ segment }) => {
    const values = new DocumentValues(segment.column(field.name)?.cursor());
    return (doc) => (values.load(doc) > 0 ? values.at(0) : Infinity);
  };
}

function scriptDemand(options: ObjectReader, termCount: number, { context }: Scope): Demand {
  const { source, params } = parseScript(options.value('minimum_should_match_script'));
  const script = searchScript({ source, params: { ...params, num_terms: termCount } }, context.shard, {
    variables: [],
  });
  return (leaf) => script.forLeaf(leaf, asDouble);
}

/** Its cost puts it after the disjunction of the terms, so it is asked only about documents that have one. */
function enoughOf(terms: readonly Query[], leaf: Leaf, demandOf: (doc: number) => number): Filter {
  const { workspace, docCount } = leaf.segment;
  const matchers = someMatchers(terms, leaf);
  const all = new AllFilter(leaf.segment);
  const termHits = workspace.allocateBits();
  const counts = new Uint16Array(WINDOW_DOCS);
  return {
    cost: docCount * (terms.length + 1),
    countMin: 0,
    countMax: docCount,
    nextWindow: (window) => all.nextWindow(window),
    narrow(window, hits) {
      counts.fill(0);
      for (const matcher of matchers) {
        workspace.copyBits(termHits, hits);
        if (matcher.narrow(window, termHits)) retainHits(workspace, termHits, (doc) => ++counts[doc] > 0);
      }
      const isEnough = (doc: number): boolean => counts[doc] >= Math.trunc(demandOf(window * WINDOW_DOCS + doc));
      return retainHits(workspace, hits, (doc) => counts[doc] > 0 && isEnough(doc));
    },
  };
}
