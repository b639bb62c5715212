// Porter's algorithm of 1980, with the changes of his own implementation: `bli`, `logi`, and two letters are no word.
import { byEnding, inTurn } from './rules.js';

type Replacements = readonly (readonly [suffix: string, replacement: string])[];

/** Longest first, since only the longest suffix that a word has is tried. */
function table(replacements: Record<string, string>): Replacements {
  return Object.entries(replacements)
    .flatMap(([suffixes, replacement]) => suffixes.split(' ').map((suffix) => [suffix, replacement] as const))
    .sort(([a], [b]) => b.length - a.length);
}

const DOUBLE_SUFFIXES = table({
  'ational ation ator': 'ate',
  tional: 'tion',
  enci: 'ence',
  anci: 'ance',
  'izer ization': 'ize',
  'bli biliti': 'ble',
  'alli alism aliti': 'al',
  entli: 'ent',
  eli: 'e',
  'ousli ousness': 'ous',
  'iveness iviti': 'ive',
  fulness: 'ful',
  logi: 'log',
});
const DERIVATIONS = table({ 'icate iciti ical': 'ic', alize: 'al', 'ative ful ness': '' });
const LAST_SUFFIXES = table({ 'al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize': '' });

/** `c` for each consonant and `v` for each vowel. A `y` is a vowel after a consonant. */
function shapeOf(stem: string): string {
  let shape = '';
  for (let i = 0, previous = 'v'; i < stem.length; i++) {
    previous = 'aeiou'.includes(stem[i]) || (stem[i] === 'y' && previous === 'c') ? 'v' : 'c';
    shape += previous;
  }
  return shape;
}

/** Roughly, the number of syllables. */
function measureOf(stem: string): number {
  return shapeOf(stem).split('vc').length - 1;
}

/** As in `hop`, which `hoping` gives its `e` back to. */
function endsShort(stem: string): boolean {
  return shapeOf(stem).endsWith('cvc') && !/[wxy]$/.test(stem);
}

function replaceSuffix(word: string, replacements: Replacements, measureMin: number): string {
  const [suffix, replacement] = replacements.find(([candidate]) => word.endsWith(candidate)) ?? [];
  if (suffix === undefined) return word;
  const stem = word.slice(0, -suffix.length);
  if (suffix === 'ion' && !/[st]$/.test(stem)) return word;
  return measureOf(stem) >= measureMin ? stem + replacement : word;
}

function withoutParticiple(word: string): string {
  if (word.endsWith('eed')) return measureOf(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const stem = word.replace(/(ed|ing)$/, '');
  if (stem === word || !shapeOf(stem).includes('v')) return word;
  if (/(at|bl|iz)$/.test(stem)) return `${stem}e`;
  if (stem.at(-1) === stem.at(-2) && shapeOf(stem).endsWith('c')) return /[lsz]$/.test(stem) ? stem : stem.slice(0, -1);
  return measureOf(stem) === 1 && endsShort(stem) ? `${stem}e` : stem;
}

function withoutFinalE(word: string): string {
  if (!word.endsWith('e')) return word;
  const stem = word.slice(0, -1);
  return measureOf(stem) > (endsShort(stem) ? 1 : 0) ? stem : word;
}

const porterSteps = inTurn(
  byEnding([
    [0, 'sses|ss', 'ss'],
    [0, 'ies', 'i'],
    [0, 's'],
  ]),
  withoutParticiple,
  (word) => (word.endsWith('y') && shapeOf(word.slice(0, -1)).includes('v') ? `${word.slice(0, -1)}i` : word),
  (word) => replaceSuffix(word, DOUBLE_SUFFIXES, 1),
  (word) => replaceSuffix(word, DERIVATIONS, 1),
  (word) => replaceSuffix(word, LAST_SUFFIXES, 2),
  withoutFinalE,
  (word) => (word.endsWith('ll') && measureOf(word) > 1 ? word.slice(0, -1) : word),
);

export function porter(word: string): string {
  return word.length > 2 ? porterSteps(word) : word;
}

/** Harman's, which knows plurals only. */
export function minimalEnglish(word: string): string {
  if (word.length < 3 || !word.endsWith('s')) return word;
  if (/[^ae]ies$/.test(word)) return `${word.slice(0, -3)}y`;
  return /([us]|[iaoe]e)s$/.test(word) ? word : word.slice(0, -1);
}

export function withoutPossessive(word: string): string {
  const mark = word[word.length - 2];
  return (mark === "'" || mark === '’' || mark === '＇') && /s$/i.test(word) ? word.slice(0, -2) : word;
}
