// Requests in which a name of the user's stands wherever one can. Each list leaves the node as it found it.
export const NAME = 'NAME';

type Request = readonly [line: string, body?: object];

const search = (body: object, query = ''): Request => [`POST /odd/_search${query}`, body];
const aggregate = (aggs: object): Request => search({ size: 0, aggs });
const update = (body: object): Request => ['POST /odd/_update/2?_source&refresh', body];
const ingest = (processor: object, _source: object = { text: 'NAME=1' }): Request => [
  'POST /_ingest/pipeline/_simulate',
  { pipeline: { processors: [processor] }, docs: [{ _source }] },
];
const create = (body: object): Request[] => [['PUT /odd', body], ['DELETE /odd?ignore_unavailable']];

const asKeyword: Request[] = [
  [
    'PUT /odd',
    {
      settings: { sort: { field: 'NAME' }, analysis: { analyzer: { NAME: { tokenizer: 'standard' } } } },
      mappings: {
        _meta: { NAME: { a: 1 } },
        properties: {
          NAME: {
            type: 'keyword',
            store: true,
            fields: { NAME: { type: 'text', analyzer: 'NAME' } },
            meta: { NAME: 'a' },
          },
          n: { type: 'long', store: true },
          flat: { type: 'flattened' },
          hint: { type: 'completion', contexts: [{ name: 'NAME', type: 'category', path: 'tag' }] },
          tag: { type: 'keyword' },
        },
      },
    },
  ],
  ['PUT /odd/_doc/NAME?routing=NAME', { NAME: 'NAME', n: 1, flat: { NAME: 'a' }, tag: 'a', hint: 'maia' }],
  ['PUT /odd/_doc/2?refresh', { n: 2, tag: 'NAME', hint: { input: 'merope', contexts: { NAME: 'b' } } }],
  ['PUT /odd/_doc/3?refresh', { n: 3 }],
  ['GET /odd/_mapping'],
  ['GET /odd/_settings'],
  ['GET /odd/_mapping/field/NAME,NAME.*'],
  ['GET /odd/_field_caps?fields=NAME*'],
  ['GET /odd/_doc/NAME?stored_fields=NAME&_source_includes=NAME'],
  ['GET /odd/_source/NAME?_source_excludes=NAME'],
  ['GET /odd/_doc/NAME?filter_path=**.NAME'],
  ['GET /odd/_doc/2?filter_path=NAME,_source.NAME.*&pretty'],
  [
    'POST /odd/_mget',
    {
      docs: [
        { _id: 'NAME', stored_fields: ['NAME'] },
        { _id: '2', _source: 'NAME' },
      ],
    },
  ],
  ['GET /odd/_termvectors/NAME?fields=NAME,NAME.NAME'],
  ['GET /odd/_termvectors/2?fields=NAME'],
  ['POST /odd/_termvectors', { doc: { NAME: 'NAME' }, per_field_analyzer: { NAME: 'NAME' } }],
  search({ stored_fields: ['NAME'], sort: 'n' }),
  search({ fields: ['NAME*', 'flat'], docvalue_fields: ['NAME'], sort: [{ NAME: 'asc' }, 'n'], stats: ['NAME'] }),
  search({ query: { term: { NAME: { value: 'NAME', _name: 'NAME' } } }, highlight: { fields: { NAME: {} } } }),
  search({ query: { terms: { NAME: { index: 'odd', id: 'NAME', path: 'NAME' } } } }),
  search({ query: { terms: { tag: { index: 'odd', id: '3', path: 'NAME' } } } }),
  search({ query: { bool: { filter: [{ exists: { field: 'NAME' } }, { term: { 'flat.NAME': 'a' } }] } } }),
  search({ query: { query_string: { query: 'NAME:NAME OR NAME', fields: ['NAME.NAME^2'], analyzer: 'NAME' } } }),
  search({ query: { more_like_this: { fields: ['NAME'], like: [{ _id: 'NAME' }, { _id: '3' }] } } }),
  search({ collapse: { field: 'NAME', inner_hits: { name: 'NAME', sort: 'n' } }, sort: 'n' }),
  search({ script_fields: { NAME: { script: { source: "params.NAME + doc['NAME'].size()", params: { NAME: 1 } } } } }),
  search({ script_fields: { a: { script: '[params.NAME, params._source.NAME, ["NAME": 1]]' } }, sort: 'n' }),
  search({ suggest: { NAME: { prefix: 'm', completion: { field: 'hint', contexts: { NAME: ['a', 'b'] } } } } }),
  search({ size: 0, suggest: { NAME: { text: 'zzz', term: { field: 'NAME' } } } }, '?typed_keys'),
  aggregate({ NAME: { terms: { field: 'NAME' }, meta: { NAME: 1 }, aggs: { NAME: { top_hits: {} } } } }),
  aggregate({
    a: { filters: { filters: { NAME: { match_all: {} } } } },
    b: { filters: { filters: { a: { match_none: {} } }, other_bucket_key: 'NAME' } },
  }),
  aggregate({ a: { range: { field: 'n', keyed: true, ranges: [{ key: 'NAME', to: 2 }] } } }),
  aggregate({
    a: {
      scripted_metric: {
        params: { NAME: 2 },
        map_script: 'state.NAME = (state.NAME ?: 0) + params.NAME',
        combine_script: 'state',
        reduce_script: 'states',
      },
    },
  }),
  aggregate({ a: { significant_text: { field: 'NAME.NAME', source_fields: ['NAME'], min_doc_count: 1 } } }),
  aggregate({ a: { adjacency_matrix: { filters: { NAME: { match_all: {} } } } } }),
  aggregate({ a: { composite: { sources: [{ NAME: { terms: { field: 'n' } } }], after: { NAME: 1 } } } }),
  aggregate({
    a: {
      terms: { field: 'n', order: { NAME: 'desc' } },
      aggs: {
        NAME: { max: { field: 'n' } },
        b: { bucket_script: { buckets_path: { NAME: 'NAME' }, script: 'params.NAME * 2' } },
      },
    },
  }),
  [
    'POST /odd/_search/template',
    { source: '{"query":{"term":{"tag":"{{NAME}}{{a.NAME}}"}}}', params: { NAME: 'a', a: {} } },
  ],
  ['POST /_render/template', { source: '{"a":{{#toJson}}a{{/toJson}},"b":"{{NAME}}"}', params: { a: { NAME: 1 } } }],
  [
    'POST /odd/_rank_eval',
    {
      requests: [{ id: 'NAME', request: {}, ratings: [{ _index: 'odd', _id: 'NAME', rating: 1 }] }],
      metric: { precision: {} },
    },
  ],
  ['GET /odd/_stats/search?groups=NAME&filter_path=_all.total.search.groups.*.query_total'],
  ['DELETE /odd'],
];

const asObject: Request[] = [
  ['PUT /odd', { mappings: { dynamic_templates: [{ NAME: { match: 'kept', mapping: { type: 'keyword' } } }] } }],
  [
    'POST /odd/_bulk?refresh',
    [{ index: { _id: '2' } }, { n: 1 }, { index: { _id: 'NAME' } }, { NAME: { NAME: { a: 1 }, kept: 'a' } }],
  ],
  update({ doc: { NAME: { prototype: { b: 1 } } } }),
  update({ doc: { NAME: { c: 2 }, deep: { NAME: { d: 3 } } } }),
  update({
    script: { source: 'ctx._source.NAME.e = params.NAME; ctx._source.deep.remove("NAME")', params: { NAME: 4 } },
  }),
  update({ script: 'ctx._source.deep["NAME"] = ["f": 5]' }),
  ['POST /odd/_update/3?_source&refresh', { doc: { NAME: { a: 2 } }, doc_as_upsert: true }],
  [
    'PUT /odd/_mapping',
    { properties: { NAME: { properties: { g: { type: 'long' } } }, in: { type: 'nested' } }, _meta: { NAME: 1 } },
  ],
  ['PUT /odd/_doc/4?refresh', { 'NAME.a': 3, in: [{ NAME: 1 }, { other: 1 }] }],
  ['GET /odd/_mapping'],
  search({ _source: ['NAME.*'], fields: ['*'], sort: ['NAME.a', 'n'] }),
  search({
    query: { nested: { path: 'in', query: { match_all: {} }, inner_hits: { name: 'NAME', fields: ['in.NAME'] } } },
  }),
  ['DELETE /odd'],
  ['PUT /odd', { mappings: { properties: { NAME: { type: 'nested', properties: { a: { type: 'long' } } } } } }],
  ['POST /odd/_bulk?refresh', [{ index: { _id: '1' } }, { NAME: [{ a: 1 }, { a: 2 }] }, { index: { _id: '2' } }, {}]],
  search({
    fields: ['*'],
    query: {
      bool: {
        should: [
          { match_all: {} },
          { nested: { path: 'NAME', query: { match_all: {} }, inner_hits: { fields: ['*'] } } },
        ],
      },
    },
  }),
  ['DELETE /odd'],
  ['PUT /odd', { mappings: { properties: { kin: { type: 'join', relations: { NAME: 'child' } } } } }],
  ['PUT /odd/_doc/1?refresh', { kin: 'NAME' }],
  ['PUT /odd/_doc/2?refresh&routing=1', { kin: { name: 'child', parent: '1' } }],
  search({ query: { has_parent: { parent_type: 'NAME', query: { match_all: {} }, inner_hits: {} } } }),
  ['GET /odd/_mapping'],
  ['DELETE /odd'],
];

const inPipelines: Request[] = [
  ingest({ set: { field: 'NAME.prototype.a', value: '{{NAME}}{{text.NAME}}', override: false } }),
  ingest({ set: { field: '_ingest.NAME.a', value: { NAME: 1 } } }),
  ingest({ append: { field: 'NAME', value: 1 } }),
  ingest({ rename: { field: 'text', target_field: 'NAME' } }),
  ingest({ remove: { field: 'NAME', ignore_missing: true } }),
  ingest({ kv: { field: 'text', field_split: ' ', value_split: '=' } }),
  ingest({ json: { field: 'text', add_to_root: true } }, { text: '{"NAME":{"a":1}}' }),
  ingest({ grok: { field: 'text', patterns: ['%{WORD:NAME}=%{NAME:a}'], pattern_definitions: { NAME: '\\d' } } }),
  ingest({ grok: { field: 'text', patterns: ['(?<NAME>\\d)'] } }),
  ingest({ dissect: { field: 'text', pattern: '%{*key}=%{&key}' } }),
  ingest({ csv: { field: 'text', target_fields: ['NAME'] } }),
  ingest({ dot_expander: { field: 'NAME.a' } }, { 'NAME.a': 1 }),
  ingest({ foreach: { field: 'map', processor: { uppercase: { field: '_ingest._value' } } } }, { map: { NAME: 'a' } }),
  ingest({ script: { source: 'ctx.NAME = ["a": ctx.NAME]', if: 'ctx.NAME == null', tag: 'NAME' } }),
];

export const asField: Request[] = [...asKeyword, ...asObject, ...inPipelines];

export const asResource: Request[] = [
  ['PUT /_ingest/pipeline/NAME', { processors: [{ set: { field: 'a', value: 1 } }] }],
  ['GET /_ingest/pipeline'],
  ['PUT /_scripts/NAME', { script: { lang: 'painless', source: '1' } }],
  ['GET /_scripts/NAME'],
  ['PUT /_ilm/policy/NAME', { policy: { phases: {} } }],
  ['GET /_ilm/policy'],
  ['PUT /_component_template/NAME', { template: { mappings: { properties: { NAME: { type: 'long' } } } } }],
  ['PUT /_index_template/NAME', { index_patterns: 'odd', composed_of: ['NAME'], template: { aliases: { NAME: {} } } }],
  ['PUT /_template/NAME', { index_patterns: 'legacy', aliases: { NAME: {} } }],
  ['GET /_template'],
  ['POST /_index_template/_simulate_index/odd'],
  ['PUT /odd/_doc/1?pipeline=NAME&refresh', {}],
  ['GET /_alias'],
  ['GET /NAME/_search'],
  ['GET /_cluster/state/metadata?filter_path=**.NAME'],
  ['GET /_nodes/stats/ingest?filter_path=nodes.*.ingest.pipelines.NAME.count'],
  ['DELETE /odd?ignore_unavailable'],
  ...['_index_template', '_component_template', '_template', '_ingest/pipeline', '_scripts', '_ilm/policy'].map(
    (kind): Request => [`DELETE /${kind}/NAME`],
  ),
  ['PUT /NAME/_doc/1?refresh', { a: 1 }],
  ['PUT /NAME/_settings', { 'index.routing.allocation.exclude.NAME': 'a' }],
  ...[
    '',
    '/_alias',
    '/_mapping',
    '/_settings',
    '/_field_caps?fields=a',
    '/_ilm/explain',
    '/_stats/docs?filter_path=indices',
  ].map((path): Request => [`GET /NAME${path}`]),
  ...['_segments', '_recovery', '_shard_stores?status=all&'].map((path): Request => [
    `GET /NAME/${path}${path.includes('?') ? '' : '?'}filter_path=**.NAME.shards.*.num_search_segments,NAME.shards.type`,
  ]),
  ['GET /_cluster/health?level=indices&filter_path=indices.*.number_of_shards'],
  ['GET /_cluster/state?filter_path=**.NAME.state,**.NAME.shards.*.index'],
  ['POST /NAME/_search', { indices_boost: [{ NAME: 2 }] }],
  ['PUT /_snapshot/NAME', { type: 'fs', settings: { location: 'NAME' } }],
  ['GET /_snapshot'],
  ['PUT /_snapshot/NAME/NAME?wait_for_completion&filter_path=snapshot.snapshot,snapshot.indices'],
  ['GET /_snapshot/NAME/NAME/_status?filter_path=snapshots.indices.*.shards_stats'],
  ['POST /NAME/_close'],
  ['POST /_snapshot/NAME/NAME/_restore?wait_for_completion'],
  ['DELETE /_snapshot/NAME/NAME'],
  ['DELETE /_snapshot/NAME'],
  ['DELETE /NAME'],
];

export const asUnknownWord: Request[] = [
  ['PUT /odd/_doc/2?refresh', { n: 1, text: 'a', day: '2020-01-01' }],
  ...['NAME=1', 'search_type=NAME', 'expand_wildcards=NAME', 'preference=NAME', 'sort=NAME', 'pipeline=NAME'].map(
    (query): Request => [`GET /odd/_search?${query}`],
  ),
  ...[
    '_cat/NAME',
    '_cat/indices?h=NAME',
    '_cat/indices?s=NAME',
    '_cat/count?h=count&format=NAME',
    '_cat/indices?bytes=NAME',
  ].map((path): Request => [`GET /${path}`]),
  ...['_nodes/stats', 'odd/_stats', '_scripts', '_ingest/pipeline', '_snapshot', '_alias', '_template'].map(
    (path): Request => [`GET /${path}/NAME`],
  ),
  ['POST /odd/_bulk', [{ NAME: {} }, {}]],
  ['POST /odd/_bulk', [{ index: { NAME: 1 } }, {}]],
  ['POST /odd/_msearch', [{ NAME: 1 }, {}]],
  ['PUT /_cluster/settings', { transient: { NAME: { a: 1 } } }],
  search({ NAME: {} }),
  search({ query: { NAME: {} } }),
  search({ query: { function_score: { functions: [{ NAME: {} }] } } }),
  search({ query: { range: { day: { gt: '2020', format: 'NAME' } } } }),
  search({ query: { range: { day: { gt: '2020', time_zone: 'NAME' } } } }),
  search({ highlight: { type: 'NAME', fields: { text: {} } } }),
  search({ suggest: { a: { text: 'a', NAME: {} } } }),
  ...['NAME', 'NAME()', 'Math.NAME', '"a".NAME()', 'doc.NAME', 'NAME a = 1', 'doc.day.value.NAME'].map((script) =>
    search({ script_fields: { a: { script } } }),
  ),
  aggregate({ a: { NAME: {} } }),
  aggregate({ a: { date_histogram: { field: 'day', calendar_interval: 'NAME' } } }),
  aggregate({ a: { terms: { field: 'n', order: { 'b.NAME': 'asc' } }, aggs: { b: { stats: { field: 'n' } } } } }),
  aggregate({ a: { composite: { sources: [{ NAME: { terms: { field: 'n' } } }], after: { b: 1 } } } }),
  ...['analyzer', 'tokenizer', 'filter', 'char_filter', 'normalizer'].map((kind): Request => [
    'POST /odd/_analyze',
    { text: 'a', [kind]: 'NAME' },
  ]),
  ['POST /_analyze', { text: 'a', tokenizer: 'standard', filter: [{ type: 'stemmer', language: 'NAME' }] }],
  ['POST /_analyze', { text: 'a', char_filter: [{ type: 'pattern_replace', pattern: 'a', replacement: '${NAME}' }] }],
  ingest({ NAME: {} }),
  ingest({ convert: { field: 'text', type: 'NAME' } }),
  ingest({ grok: { field: 'text', patterns: ['%{NAME}'] } }),
  ingest({ lowercase: { field: 'NAME' } }),
  ['DELETE /odd'],
  ...create({ mappings: { properties: { a: { type: 'NAME' } } } }),
  ...create({ mappings: { properties: { a: { type: 'text', NAME: 1 } } } }),
  ...create({ mappings: { properties: { a: { type: 'text', similarity: 'NAME' } } } }),
  ...create({ mappings: { properties: { a: { type: 'alias', path: 'NAME' } } } }),
];
