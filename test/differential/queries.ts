import type { JsonObject } from '#shared/json/json.js';
import type { Draw, Generator } from './draw.js';

const textField = (draw: Draw): string => draw.pick('body', 'body', 'body.english');
const spanTerm = (word: string): JsonObject => ({ span_term: { body: word } });
const near = (draw: Draw, slop: number): JsonObject => ({
  span_near: { clauses: draw.run(2).map(spanTerm), slop, in_order: true },
});

/** Queries that hold no other. */
export const LEAF_QUERIES: Record<string, Generator> = {
  match_all: (draw) => ({ boost: draw.maybe(1.5) }),
  match_none: () => ({}),
  ids: ({ entry }) => ({ values: [String(entry.n), String(entry.n + 1), 'none'] }),
  exists: (draw) => ({ field: draw.pick('price', 'tags', 'title', 'place', 'sizes') }),
  term(draw) {
    const { kind, links, open, address } = draw.entry;
    return draw.pick<JsonObject>(
      { body: draw.longWord() },
      { kind },
      { links },
      { open },
      { address },
      { span: draw.between(0, 120) },
    );
  },
  terms: (draw) =>
    draw.pick<JsonObject>({ tags: [draw.tag(), 'teal'] }, { sizes: [3, draw.between(1, 49)] }, { body: draw.words(3) }),
  terms_set: (draw) => ({
    body: {
      terms: draw.words(4),
      ...draw.pick<JsonObject>(
        { minimum_should_match_field: 'links' },
        { minimum_should_match_script: { source: "params.num_terms - 2 - doc['links'].value % 2" } },
      ),
    },
  }),
  range(draw) {
    const low = draw.between(0, 40);
    return draw.pick<JsonObject>(
      { price: { gt: low, lte: low + draw.between(1, 30) } },
      { sizes: { gte: low, lt: low + 5 } },
      {
        when: {
          gte: draw.daysFromEntry(-20),
          lte: draw.daysFromEntry(9),
          time_zone: draw.maybe('Europe/Paris', '-05:00'),
        },
      },
      { 'title.raw': { gte: draw.longWord(), lt: 'z' } },
      { address: { gte: draw.entry.address } },
      { span: { gte: low, lte: low + 12, relation: draw.pick('intersects', 'within', 'contains') } },
    );
  },
  prefix: (draw) => ({ body: draw.longWord().slice(0, draw.between(1, 4)) }),
  wildcard: (draw) => ({
    body: draw
      .longWord()
      .replace(/./, draw.pick('?', '*', '$&'))
      .replace(/..$/, '*'),
  }),
  regexp: (draw) => ({ body: `${draw.longWord().slice(0, 2)}${draw.pick('[a-m].*', '.{1,6}', '(a|e|i|o|u)?[a-z]+')}` }),
  fuzzy: (draw) => ({ body: { value: draw.misspelt(), fuzziness: draw.maybe(1, 2), prefix_length: draw.maybe(1) } }),
  match: (draw) => ({
    [textField(draw)]: draw.pick<JsonObject>(
      { query: draw.words(3).join(' '), operator: draw.maybe('and'), boost: draw.maybe(2.5) },
      { query: draw.words(5).join(' '), minimum_should_match: draw.pick('2', '60%', '-1') },
      { query: draw.misspelt(), fuzziness: 'AUTO' },
    ),
  }),
  match_phrase(draw) {
    const [first, second, third] = draw.run(3);
    const sloppy = { query: draw.pick(`${first} ${third}`, `${second} ${first}`), slop: draw.between(1, 3) };
    return {
      [textField(draw)]: draw.pick<JsonObject>(
        { query: `${first} ${second}` },
        { query: `${first} ${second} ${third}` },
        sloppy,
      ),
    };
  },
  // An expansion that is cut short depends on the order of segments.
  match_phrase_prefix: (draw) => ({
    body: {
      query: draw
        .run(3)
        .join(' ')
        .replace(/(?<=\w{4})\w+$/, ''),
      max_expansions: 1000,
    },
  }),
  match_bool_prefix: (draw) => ({ body: `${draw.words(2).join(' ')} ${draw.longWord().slice(0, 3)}` }),
  multi_match: (draw) => ({
    query: draw.run(2).join(' '),
    fields: ['title^2', 'body', ...draw.pick([], ['body.english'])],
    type: draw.pick('best_fields', 'most_fields', 'cross_fields', 'phrase', 'bool_prefix'),
    tie_breaker: draw.maybe(0.3),
  }),
  query_string(draw) {
    const [a, b] = draw.words(2);
    const query = draw.pick(
      `${a} AND ${b}`,
      `+${a} -title:${b}`,
      `"${draw.run(2).join(' ')}"~1 OR ${b}^2`,
      `${a} (kind:noun OR links:[2 TO 5])`,
      `${draw.longWord().slice(0, 4)}* ${b}`,
    );
    return { query, fields: draw.pick(['body'], ['title', 'body']), default_operator: draw.maybe('and') };
  },
  simple_query_string(draw) {
    const [a, b] = draw.words(2);
    const query = draw.pick(
      `${a} + ${b}`,
      `${a} | "${draw.run(2).join(' ')}"`,
      `${a} -${b}`,
      `${draw.longWord().slice(0, 4)}* (${a} | ${b})`,
    );
    return { query, fields: draw.pick(['body'], ['title^3', 'body']) };
  },
  intervals(draw) {
    const [a, , c] = draw.run(3);
    const match = { query: `${a} ${c}`, max_gaps: draw.between(1, 5), ordered: draw.pick(true, false) };
    return {
      body: draw.pick<JsonObject>(
        { match },
        { any_of: { intervals: [{ match }, { match: { query: draw.longWord() } }] } },
      ),
    };
  },
  more_like_this: ({ entry }) => ({
    fields: ['body'],
    like: entry.body,
    min_term_freq: 1,
    min_doc_freq: 1,
    max_query_terms: 100,
  }),
  geo_distance: (draw) => ({ distance: `${draw.between(20, 600)}km`, place: draw.entry.place }),
  geo_bounding_box({ entry: { place } }) {
    const corner = (by: number): JsonObject => ({ lat: place.lat + by, lon: place.lon - by });
    return { place: { top_left: corner(2.0005), bottom_right: corner(-1.0005) } };
  },
  geo_polygon({ entry: { place } }) {
    const offsets = [
      [-2.00037, -3.00011],
      [-1.00013, 4.00029],
      [3.00041, 0.00053],
    ];
    return { place: { points: offsets.map(([lat, lon]) => ({ lat: place.lat + lat, lon: place.lon + lon })) } };
  },
  distance_feature: (draw) =>
    draw.pick<JsonObject>(
      { field: 'when', origin: draw.entry.when, pivot: '7d' },
      { field: 'place', origin: draw.entry.place, pivot: '80km' },
    ),
  rank_feature: (draw) => ({
    field: 'fame',
    ...draw.pick<JsonObject>(
      { saturation: { pivot: 40 } },
      { log: { scaling_factor: 3 } },
      { sigmoid: { pivot: 90, exponent: 0.6 } },
    ),
  }),
  script: (draw) => ({ script: { source: "doc['links'].value % params.by == 1", params: { by: draw.between(2, 5) } } }),
  nested(draw) {
    const text = draw.entry.reviews[0]?.text ?? 'a';
    const query = draw.pick<JsonObject>(
      { match: { 'reviews.text': text } },
      { range: { 'reviews.stars': { gte: draw.between(2, 5) } } },
    );
    return { path: 'reviews', query, score_mode: draw.maybe('sum', 'max', 'min', 'none') };
  },
  has_child: (draw) => ({
    type: 'note',
    query: { match: { body: draw.words(3).join(' ') } },
    score_mode: draw.maybe('sum', 'max', 'avg'),
    min_children: draw.maybe(1, 2),
  }),
  has_parent: (draw) => ({
    parent_type: 'entry',
    query: { match: { body: draw.words(3).join(' ') } },
    score: draw.maybe(true),
  }),
  parent_id: ({ entry }) => ({ type: 'note', id: String(entry.n) }),
  wrapper: (draw) => ({ query: Buffer.from(JSON.stringify({ term: { body: draw.longWord() } })).toString('base64') }),
  span_term: (draw) => ({ body: draw.longWord() }),
  span_near: (draw) => near(draw, draw.between(0, 3)).span_near as JsonObject,
  span_or: (draw) => ({ clauses: draw.words(2).map(spanTerm) }),
  span_first: (draw) => ({ match: spanTerm(draw.words(1)[0]), end: draw.between(3, 12) }),
  span_multi: (draw) => ({ match: { prefix: { body: draw.longWord() } } }),
  span_containing: (draw) => ({ big: near(draw, 4), little: { span_or: { clauses: draw.words(30).map(spanTerm) } } }),
  span_within: (draw) => ({ big: near(draw, 4), little: { span_or: { clauses: draw.words(30).map(spanTerm) } } }),
  field_masking_span: (draw) => ({ query: spanTerm(draw.longWord()), field: 'title' }),
  span_not: (draw) => ({ include: spanTerm(draw.words(1)[0]), exclude: near(draw, 0) }),
};

export const COMPOUND_QUERIES: Record<string, Generator> = {
  bool: (draw) => ({
    must: draw.inners(0, 1),
    should: draw.inners(1, 3),
    filter: draw.maybe(draw.inners(0, 1)),
    must_not: draw.maybe([{ term: { tags: draw.pick('teal', 'green') } }]),
    minimum_should_match: draw.maybe(0, 1),
  }),
  constant_score: (draw) => ({ filter: draw.inner(), boost: draw.maybe(3) }),
  dis_max: (draw) => ({ queries: draw.inners(2, 3), tie_breaker: draw.maybe(0.4) }),
  boosting: (draw) => ({ positive: draw.inner(), negative: draw.inner(), negative_boost: 0.25 }),
  script_score: (draw) => ({
    query: draw.inner(),
    script: { source: "_score * Math.log(2 + doc['links'].value) + doc['links'].value / 2" },
  }),
  function_score(draw) {
    const functions: JsonObject[] = [
      { filter: { term: { tags: draw.tag() } }, weight: 2 },
      { field_value_factor: { field: 'price', missing: 1, factor: 1.5, modifier: draw.pick('log1p', 'sqrt', 'none') } },
      { [draw.pick('gauss', 'exp', 'linear')]: { when: { origin: draw.entry.when, scale: '90d', offset: '2d' } } },
    ];
    return {
      query: draw.inner(),
      functions: draw.random.shuffled(functions).slice(draw.between(0, 2)),
      score_mode: draw.maybe('sum', 'avg', 'max', 'min', 'first'),
      boost_mode: draw.maybe('sum', 'replace', 'avg', 'max'),
    };
  },
};
