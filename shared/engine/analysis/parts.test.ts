import { expect, it } from 'vitest';
import { analyze } from './analyze.js';

function show({ token, position, positionLength, start_offset, end_offset }) {
  return `${token}@${position}${positionLength ? `+${positionLength}` : ''}:${start_offset}-${end_offset}`;
}

// The expected tokens are OpenSearch 3.5's.
it.each([
  [
    {
      char_filter: ['html_strip'],
      tokenizer: 'standard',
      text: '<p>caf&eacute; <b>b</b>old<!-- no --><script>x<y</script><a href="a>b">end</a>',
    },
    'café@0:3-14 bold@1:18-37 end@2:71-78',
  ],
  [
    {
      char_filter: [
        { type: 'mapping', mappings: ['ph=>f', 'x=>ks', '-=>'] },
        { type: 'pattern_replace', pattern: '(\\d+)%', replacement: '$1 percent' },
      ],
      tokenizer: 'standard',
      text: 'phone box-es 5% off',
    },
    'fone@0:0-5 bokses@1:6-12 5@2:13-14 percent@3:14-15 off@4:16-19',
  ],
  [
    { tokenizer: { type: 'ngram', min_gram: 2, max_gram: 3, token_chars: ['letter'] }, text: 'a fox 𠮷野家' },
    'fo@0:2-4 fox@1:2-5 ox@2:3-5 𠮷野@3:6-9 𠮷野家@4:6-10 野家@5:8-10',
  ],
  [
    {
      tokenizer: { type: 'edge_ngram', max_gram: 3, token_chars: ['digit', 'custom'], custom_token_chars: '-' },
      text: '1-23 x 4',
    },
    '1@0:0-1 1-@1:0-2 1-2@2:0-3 4@3:7-8',
  ],
  [
    { tokenizer: { type: 'char_group', tokenize_on_chars: ['whitespace', '-', ']'] }, text: 'a-b c]d' },
    'a@0:0-1 b@1:2-3 c@2:4-5 d@3:6-7',
  ],
  [{ tokenizer: { type: 'pattern', pattern: '"(\\p{Alpha}+)"', group: 1 }, text: '"a" b "cd"' }, 'a@0:1-2 cd@1:7-9'],
  [{ tokenizer: { type: 'simple_pattern', pattern: 'a|ab' }, text: 'ab a' }, 'ab@0:0-2 a@1:3-4'],
  [
    { tokenizer: 'classic', filter: ['classic'], text: "AT&T U.S.A. O'Reilly's x-ray b-52" },
    "AT&T@0:0-4 USA@1:5-11 O'Reilly@2:12-22 x@3:23-24 ray@4:25-28 b-52@5:29-33",
  ],
  [
    { tokenizer: 'uax_url_email', text: 'to a.b@c-d.org, https://e.com/f?g=1 file.txt' },
    'to@0:0-2 a.b@c-d.org@1:3-14 https://e.com/f?g=1@2:16-35 file.txt@3:36-44',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'synonym_graph', synonyms: ['usa, united states of america', 'new york => ny, big apple'] }],
      text: 'the usa in new york',
    },
    'the@0:0-3 united@1:4-7 usa@1+4:4-7 states@2:4-7 of@3:4-7 america@4:4-7 in@5:8-10 ny@6+2:11-19 big@6:11-19 apple@7:11-19',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [
        { type: 'synonym_graph', synonyms: ['usa, united states of america', 'new york => ny, big apple'] },
        'flatten_graph',
      ],
      text: 'the usa in new york',
    },
    'the@0:0-3 united@1:4-7 usa@1+4:4-7 states@2:4-7 of@3:4-7 america@4:4-7 in@5:8-10 ny@6+2:11-19 big@6:11-19 apple@7:11-19',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'synonym', synonyms: ['usa, united states of america', 'new york => ny, big apple'] }],
      text: 'united states of america in new york',
    },
    'united@0:0-6 usa@0+4:0-24 states@1:7-13 of@2:14-16 america@3:17-24 in@4:25-27 ny@5:28-36 big@5:28-31 apple@6:32-36',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'synonym', synonyms: ['usa, united states of america', 'new york => ny, big apple'] }],
      text: 'go usa',
    },
    'go@0:0-2 usa@1:3-6 united@1:3-6 states@2:3-6 of@3:3-6 america@4:3-6',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: ['lowercase', 'porter_stem', { type: 'synonym_graph', expand: false, synonyms: ['Hounds, Dogs'] }],
      text: 'Running dogs',
    },
    'run@0:0-7 hound@1:8-12',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [
        {
          type: 'synonym',
          format: 'wordnet',
          synonyms: ["s(100000001,1,'abstain',v,1,0).", "s(100000001,2,'desist',v,1,0)."],
        },
      ],
      text: 'a abstain',
    },
    'a@0:0-1 abstain@1:2-9 desist@1:2-9',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'word_delimiter_graph', preserve_original: true, catenate_words: true }],
      text: "Wi-Fi -- PowerShot500 O'Neil's",
    },
    "Wi-Fi@0+2:0-5 WiFi@0+2:0-5 Wi@0:0-2 Fi@1:3-5 --@2:6-8 PowerShot500@3+3:9-21 PowerShot@3+2:9-18 Power@3:9-14 Shot@4:14-18 500@5:18-21 O'Neil's@6+2:22-30 ONeil@6+2:22-28 O@6:22-23 Neil@7:24-28",
  ],
  [
    { tokenizer: 'whitespace', filter: [{ type: 'word_delimiter', catenate_all: true }], text: 'Wi-Fi -- 1-2-x end' },
    'Wi@0:0-2 WiFi@0:0-5 Fi@1:3-5 1@2:9-10 12x@2:9-14 2@3:11-12 x@4:13-14 end@5:15-18',
  ],
  [
    { tokenizer: 'whitespace', filter: ['stop', 'shingle'], text: 'fox of trot the' },
    'fox@0:0-3 fox _@0+2:0-7 _ trot@1+2:7-11 trot@2:7-11 trot _@2+2:7-15',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'shingle', max_shingle_size: 3, output_unigrams: false }],
      text: 'a b c d',
    },
    'a b@0:0-3 a b c@0+2:0-5 b c@1:2-5 b c d@1+2:2-7 c d@2:4-7',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'common_grams', common_words: ['of'], query_mode: true }],
      text: 'fox of trot now',
    },
    'fox_of@0:0-6 of_trot@1:4-11 trot@2:7-11 now@3:12-15',
  ],
  [
    {
      tokenizer: 'standard',
      filter: ['cjk_width', { type: 'cjk_bigram', output_unigrams: true }],
      text: '東京都 a ｶﾞ',
    },
    '東@0:0-1 東京@0+2:0-2 京@1:1-2 京都@1+2:1-3 都@2:2-3 a@3:4-5 ガ@4:6-8',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'edge_ngram', min_gram: 2, max_gram: 3, preserve_original: true }],
      text: 'a Foxes',
    },
    'a@0:0-1 Fo@1:2-7 Fox@1:2-7 Foxes@1:2-7',
  ],
  [
    { tokenizer: 'whitespace', filter: ['keyword_repeat', 'porter_stem', 'remove_duplicates'], text: 'jumping fox' },
    'jumping@0:0-7 jump@0:0-7 fox@1:8-11',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'multiplexer', filters: ['uppercase', 'lowercase, porter_stem'] }],
      text: 'Jumping',
    },
    'Jumping@0:0-7 JUMPING@0:0-7 jump@0:0-7',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'dictionary_decompounder', word_list: ['dampf', 'schiff', 'schi'], only_longest_match: true }],
      text: 'dampfschiff',
    },
    'dampfschiff@0:0-11 dampf@0:0-11 schiff@0:0-11',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'pattern_capture', patterns: ['([A-Z]?[a-z]+)', '(\\d+)'] }],
      text: 'fooBar12',
    },
    'fooBar12@0:0-8 foo@0:0-8 Bar@0:0-8 12@0:0-8',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'asciifolding', preserve_original: true }, 'unique'],
      text: 'Ærø a a fox',
    },
    'AEro@0:0-3 Ærø@0:0-3 a@1:4-5 fox@2:8-11',
  ],
  [
    { tokenizer: 'whitespace', filter: [{ type: 'stop', remove_trailing: false }], text: 'the fox the' },
    'fox@1:4-7 the@2:8-11',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'condition', filter: ['word_delimiter'], script: { source: 'token.getTerm().length() > 3' } }],
      text: 'Wi-Fi A-B end',
    },
    'Wi@0:0-2 Fi@1:3-5 A-B@2:6-9 end@3:10-13',
  ],
  [
    {
      tokenizer: 'whitespace',
      filter: [{ type: 'predicate_token_filter', script: { source: 'token.position % 2 == 0' } }],
      text: 'a b c',
    },
    'a@0:0-1 c@2:4-5',
  ],
  [{ tokenizer: 'standard', filter: ['stop'], text: ['fox the', 'the dog'] }, 'fox@0:0-3 dog@103:12-15'],
  [
    {
      analyzer: 'english',
      text: "John's caresses ponies agreed hoping hopping happily relational conditionally analogies adoption controlling is",
    },
    'john@0:0-6 caress@1:7-15 poni@2:16-22 agre@3:23-29 hope@4:30-36 hop@5:37-44 happili@6:45-52 relat@7:53-63 condition@8:64-77 analog@9:78-87 adopt@10:88-96 control@11:97-108',
  ],
  [
    { analyzer: 'german', text: 'Die Häuser Straßen größten Kindern Bauern aktuelle Mueller Quellen Tags' },
    'haus@1:4-10 strass@2:11-18 grosst@3:19-26 kind@4:27-34 bau@5:35-41 aktull@6:42-50 mull@7:51-58 quell@8:59-66 tag@9:67-71',
  ],
  [
    { analyzer: 'french', text: "L'avion chevaux rapidement agissement modératrice heureuse personnelle été" },
    'avion@0:0-7 cheval@1:8-15 rapid@2:16-26 agir@3:27-37 moder@4:38-49 heureu@5:50-58 person@6:59-70 été@7:71-74',
  ],
  [
    { analyzer: 'spanish', text: 'Las luces franceses canciones tuviéramos' },
    'luz@1:4-9 frances@2:10-19 cancion@3:20-29',
  ],
  [{ analyzer: 'italian', text: "dell'amica fantastiche operaio" }, 'amica@0:0-10 fantastic@1:11-22 opera@2:23-30'],
  [
    { analyzer: 'portuguese', text: 'Os corações papéis professora felizmente' },
    'coraca@1:3-11 papel@2:12-18 professor@3:19-29 feliz@4:30-40',
  ],
  [{ analyzer: 'russian', text: 'Он нашёл журналы' }, 'нашел@1:3-8 журнал@2:9-16'],
  [{ analyzer: 'dutch', text: 'de kinderen kind lidstaten' }, 'kinder@1:3-11 kinder@2:12-16 lidstat@3:17-26'],
  [{ analyzer: 'turkish', text: "Irmak İstanbul'da kitapları" }, 'ırmak@0:0-5 istanbul@1:6-17 kitap@2:18-27'],
  [{ analyzer: 'arabic', text: 'والكتاب المكتبات' }, 'كتاب@0:0-7 مكتب@1:8-16'],
  [{ analyzer: 'czech', text: 'mužům ptáčci' }, 'muh@0:0-5 ptáčk@1:6-12'],
  [{ analyzer: 'bulgarian', text: 'градове вестникът' }, 'град@0:0-7 вестник@1:8-17'],
  [{ analyzer: 'hindi', text: 'लडकियों किताबें' }, 'लडक@0:0-7 किताब@1:8-15'],
  [{ analyzer: 'irish', text: "b'fhearr nAthair" }, 'fearr@0:0-8 athair@1:9-16'],
  [{ analyzer: 'cjk', text: '東京都 the ＡＢ' }, '東京@0:0-2 京都@1:1-3 ab@3:8-10'],
])('%j', (request, expected) => {
  expect(analyze(request).tokens.map(show).join(' ')).toBe(expected);
});

it.each([
  [{}, '/a /a/b /a/b/c'],
  [{ skip: 1, replacement: '-' }, '-b -b-c'],
  [{ reverse: true, skip: 1 }, '/a/b/ a/b/ b/'],
])('path_hierarchy with %j stacks its tokens, as in Elasticsearch 7', (options, expected) => {
  const { tokens } = analyze({ tokenizer: { type: 'path_hierarchy', ...options }, text: '/a/b/c' });
  expect(tokens.map(({ token, position }) => [token, position])).toEqual(expected.split(' ').map((term) => [term, 0]));
});

it.each([
  ['ik_max_word', '跑步 跑 步鞋 步 鞋 runs'],
  ['ik_smart', '跑步 鞋 runs'],
  ['smartcn', '跑步 鞋 run'],
])('%s finds Chinese words', (analyzer, expected) => {
  expect(analyze({ analyzer, text: '跑步鞋，Runs' }).tokens.map(({ token }) => token)).toEqual(expected.split(' '));
});

const termsOf = (filter, text) => analyze({ tokenizer: 'whitespace', filter, text }).tokens.map(({ token }) => token);

it.each([
  ['latvian', 'tirgiem lāčiem zvaigžņu upju mazajiem', 'tirg lāc zvaigzn up maz'],
  ['sorani', 'پیاوێک دەرگایەک پیاوەکەمان دووریدا', 'پیاو دەرگا پیاو دوور'],
  ['brazilian', 'vocês vossas informação informacoes', 'voc voss inform inform'],
])('stems %s', (language, text, stems) => {
  expect(termsOf([{ type: 'stemmer', language }], text).join(' ')).toBe(stems);
});

it('gives two texts as much of a min_hash in common as they have words', () => {
  const signature = (from) => termsOf(['min_hash'], Array.from({ length: 900 }, (_, i) => from + i).join(' '));
  const [one, other] = [signature(0), signature(300)];
  expect(one).toHaveLength(512);
  expect(one.filter((hash, i) => hash === other[i]).length / 512).toBeCloseTo(0.5, 0.8);
});
