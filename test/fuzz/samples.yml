# Good input, which the fuzzer spoils. Queries and aggregations come from the differential test's generators.

fields:
  embedding: { type: dense_vector, dims: 3, similarity: cosine }
  hint: { type: completion, contexts: [{ name: kind, type: category, path: kind }] }
  labels: { type: flattened }
  moment: { type: date_nanos }
  period: { type: date_range }
  block: { type: ip_range }
  count: { type: unsigned_long }
  cost: { type: scaled_float, scaling_factor: 100 }
  ratio: { type: half_float, null_value: 1 }
  blob: { type: binary, store: true }
  typed: { type: search_as_you_type, max_shingle_size: 3 }
  notes: { type: text, term_vector: with_positions_offsets, fielddata: true, copy_to: typed }

document:
  embedding: [0.5, 1, -2]
  hint: { input: [pale star, pole], weight: 3 }
  labels: { a: { b: c }, d: [1, 2] }
  moment: '2024-03-01T10:00:00.123456789Z'
  period: { gte: '2024-01-01', lt: '2024-02-01' }
  block: 10.0.0.0/8
  count: 7
  cost: 1.25
  ratio: 0.5
  blob: c3Rhcg==
  typed: a pale star
  notes: The pale star of the north. It does not move.

searchParts:
  - highlight:
      {
        fields: { body: { type: unified, fragment_size: 30, number_of_fragments: 2 } },
        pre_tags: [<b>],
        post_tags: [</b>],
      }
  - highlight: { fields: { notes: { type: fvh }, body: { type: plain, no_match_size: 9 } }, order: score }
  - suggest: { text: pael strr, a: { term: { field: body, max_edits: 2, size: 3 } } }
  - suggest:
      {
        a:
          {
            text: a pael star,
            phrase: { field: notes, gram_size: 1, max_errors: 2, direct_generator: [{ field: notes }] },
          },
      }
  - suggest:
      { a: { prefix: pal, completion: { field: hint, fuzzy: { fuzziness: 1 }, contexts: { kind: [noun, verb] } } } }
  - collapse: { field: kind, inner_hits: { name: rest, size: 2, sort: [{ n: desc }] } }
  - rescore: { window_size: 9, query: { rescore_query: { match_phrase: { body: of the } }, query_weight: 0.5 } }
  - knn: { field: embedding, query_vector: [1, 2, 3], k: 3, num_candidates: 9, filter: { term: { open: true } } }
  - {
      fields: [{ field: when, format: yyyy }, 'p*'],
      docvalue_fields: [{ field: price, format: '0.0' }, moment],
      stored_fields: [blob],
    }
  - { _source: { includes: ['r*.a*'], excludes: [n] }, explain: true, version: true, from: 2, size: 3, min_score: 0.1 }
  - { sort: [{ when: desc }, { tags: asc }, _doc], search_after: [1720000000000, red, 3], terminate_after: 50 }
  - {
      post_filter: { range: { period: { gte: now-9y, relation: within } } },
      indices_boost: [{ fuzz: 2 }],
      track_total_hits: 5,
    }
  - query: { nested: { path: reviews, query: { match: { reviews.text: the } }, inner_hits: { from: 1, size: 2 } } }
  - aggs:
      {
        a:
          {
            terms: { field: labels, missing: x },
            aggs: { b: { stats: { field: count } }, c: { max: { field: moment } } },
          },
      }

requests:
  /fuzz/_analyze:
    - {
        text: [The <b>Quick</b> fox's wi-fi],
        char_filter: [html_strip],
        tokenizer: standard,
        filter: [lowercase, porter_stem],
        explain: true,
      }
    - {
        text: PowerShot500 a b,
        tokenizer: whitespace,
        filter: [{ type: word_delimiter_graph, catenate_all: true }, { type: shingle, max_shingle_size: 3 }],
      }
    - {
        text: a b c,
        tokenizer: { type: ngram, min_gram: 1, max_gram: 2 },
        filter: [{ type: length, min: 1, max: 9 }, { type: truncate, length: 1 }],
      }
    - {
        text: ny is big,
        tokenizer: standard,
        filter: [{ type: synonym_graph, synonyms: ['ny, new york', 'big => large'] }],
      }
    - {
        text: a1-b2,
        char_filter: [{ type: mapping, mappings: ['a => \u0062'] }],
        tokenizer: { type: pattern, pattern: '(\w)(\d)', group: 1 },
      }
    - {
        text: /a/b,
        tokenizer: { type: path_hierarchy, skip: 1 },
        filter: [{ type: pattern_replace, pattern: '(a)+', replacement: $1x }],
      }
  /fuzz/_termvectors:
    - { doc: { body: a pale star }, fields: [body], term_statistics: true, filter: { max_num_terms: 2 } }
  /fuzz/_mget:
    - { docs: [{ _id: '1', routing: '1', _source: [title] }, { _id: '2', stored_fields: [blob] }] }
  /fuzz/_search/template:
    - {
        source: '{"query":{"terms":{"tags":{{#toJson}}tags{{/toJson}}}},"size":{{n}}{{^n}}3{{/n}}}',
        params: { tags: [red], n: 2 },
      }
  /fuzz/_rank_eval:
    - {
        requests: [{ id: a, request: { size: 3 }, ratings: [{ _index: fuzz, _id: '1', rating: 2 }] }],
        metric: { dcg: { k: 3, normalize: true } },
      }
  /_ingest/pipeline/_simulate:
    - pipeline:
        processors:
          - grok: { field: line, patterns: ['%{IP:ip} %{NUMBER:n:int} %{GREEDYDATA:rest}'] }
          - dissect: { field: rest, pattern: '%{day} %{pairs->}' }
          - date: { field: day, formats: [yyyy-MM-dd, UNIX], timezone: Europe/Paris }
          - kv: { field: pairs, field_split: '&', value_split: '=' }
          - csv: { field: a, target_fields: [x, y] }
          - convert: { field: x, type: long, if: ctx.n > 1 }
          - set: { field: z.z, value: '{{x}}' }
      docs: [{ _source: { line: '10.0.0.1 7 2024-02-29 a=1,2&b=3' } }]

queryStrings:
  - 'title:(star OR "pale light"~2)^2 AND NOT tags:red'
  - '+body:th?s* -kind:/no[a-z]{1,3}|v.*/ person~1'
  - 'n:[1 TO 50} && price:>=1.5 || when:{2024-01-01 TO now/d]'
  - '_exists_:place address:"10.0.0.0/8" reviews.a\*:ada open:true'
  - '(a | b) + -"of the"~1 star* \( *:*'

scripts:
  - "def sum = 0L; for (def size : doc['sizes']) { sum += size * params.n; } return sum % 7 << 2;"
  - "doc['when'].size() == 0 ? '' : doc['when'].value.plusDays(3).withZoneSameInstant(ZoneId.of('Asia/Tokyo')).getDayOfWeek().toString()"
  - 'int f(int n) { return n < 2 ? 1 : n * f(n - 1); } return (double) f(5) / Math.max(1, params.n);'
  - 'List a = new ArrayList([3, 1, 2]); a.sort((x, y) -> y - x); a.add(1, 9); return a.subList(0, 2).stream().map(x -> x * 2).collect(Collectors.toList());'
  - "Map m = ['a': 1, 'b': [2.5f]]; m.c = m?.d ?: 'e'; m.remove('a'); return m.keySet().size() + m.toString();"
  - "String s = 'pale star'.substring(1, 7).toUpperCase().replace('A', 'b'); return s.splitOnToken(' ')[0].charAt(1) + String.format('%5.2f %d', new def[] {1.5, 2});"
  - "def m = /(\\w+) (\\d{1,3})/i.matcher('a 12'); return m.find() ? Integer.parseInt(m.group(2), 10) : 'b' ==~ /b+/;"
  - 'int[][] grid = new int[2][3]; int i = 0; do { grid[1][i] = i++; } while (i < 3); try { return grid[2][0]; } catch (Exception e) { return grid.length; }'
  - "def t = ZonedDateTime.parse('2024-02-29T10:00:00Z'); return ChronoUnit.DAYS.between(t, t.plusMonths(2)) + t.format(DateTimeFormatter.ofPattern('yyyy-MM')) + Instant.ofEpochMilli(5L);"
  - "StringBuilder b = new StringBuilder('ab'); b.append(1).insert(0, 'c'); b.setLength(2); return b.toString() + Integer.toHexString(255) + Math.round(2.5) + (char) 65;"

dates:
  - { format: strict_date_optional_time||epoch_millis, text: '2024-02-29T23:59:59.999+01:00' }
  - { format: epoch_second, text: '1709251199.5' }
  - { format: 'EEE, dd MMM yyyy HH:mm:ss Z', text: 'Thu, 29 Feb 2024 10:00:00 +0100' }
  - { format: "uuuu-DDD['T'hh:mm a][ VV]", text: '2024-060T10:00 PM Europe/Paris' }
  - { format: basic_week_date, text: 2024W094 }
  - { format: yyyy-MM-dd, text: 2024-01-31||+1M-2h/w }
  - { format: date_time, text: now-10y+3d/M }
