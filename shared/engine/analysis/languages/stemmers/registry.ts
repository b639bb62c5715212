import { illegalArgument } from '#shared/errors/common.js';
import type { TokenFilter } from '../../analyzer.js';
import { changingTerms, stemming, type TermChange } from '../../filters/kinds.js';
import { lazyLibrary, once } from '../../library.js';
import { lightArabic } from './arabic.js';
import { lightBulgarian } from './bulgarian.js';
import { lightCzech } from './czech.js';
import { minimalEnglish, porter, withoutPossessive } from './english.js';
import { lightFrench, minimalFrench } from './french.js';
import { lightGerman, minimalGerman } from './german.js';
import { lightHindi } from './hindi.js';
import { lightLatvian } from './latvian.js';
import { lightItalian, lightPortuguese, lightSpanish, withMarkedSuffix, withoutPortugueseMarks } from './romance.js';
import { byCharacter, inTurn } from './rules.js';
import { lightSorani } from './sorani.js';

const snowballLibrary = lazyLibrary<{ newStemmer(language: string): { stem: TermChange } }>('snowball-stemmers');

function snowball(language: string): TermChange {
  const stemmer = once(() => snowballLibrary().newStemmer(language));
  return (word) => stemmer().stem(word);
}

/** For the languages that Snowball gained later. */
function orama(language: string): TermChange {
  const library = lazyLibrary<{ stemmer: TermChange }>(`@orama/stemmers/${language}`);
  return (word) => library().stemmer(word);
}

const SNOWBALL_LANGUAGES = `arabic armenian basque catalan danish dutch english finnish french german hungarian irish
  italian norwegian porter portuguese spanish swedish tamil turkish`.split(/\s+/);

const greek = orama('greek');
const GREEK_LENGTH_MIN = 4;

/** The library's Romanian and Russian predate the letters that Snowball has since learnt to fold. */
const SNOWBALL = new Map<string, TermChange>([
  ...SNOWBALL_LANGUAGES.map((language) => [language, snowball(language)] as const),
  ...['indonesian', 'lithuanian', 'nepali', 'serbian'].map((language) => [language, orama(language)] as const),
  ['hindi', lightHindi],
  ['greek', (word) => (word.length < GREEK_LENGTH_MIN ? word : greek(word))],
  ['romanian', inTurn(byCharacter({ ș: 'ş', ț: 'ţ' }), snowball('romanian'), byCharacter({ ş: 'ș', ţ: 'ț' }))],
  ['russian', inTurn(byCharacter({ ё: 'е' }), snowball('russian'))],
]);

/** The `stemmer` filter's languages. */
const STEMMERS = new Map([
  ...SNOWBALL,
  ...Object.entries({
    arabic: lightArabic,
    brazilian: inTurn(withoutPortugueseMarks, withMarkedSuffix, snowball('portuguese'), withoutPortugueseMarks),
    bulgarian: lightBulgarian,
    czech: lightCzech,
    english: porter,
    latvian: lightLatvian,
    light_french: lightFrench,
    light_german: lightGerman,
    light_italian: lightItalian,
    light_portuguese: lightPortuguese,
    light_spanish: lightSpanish,
    minimal_english: minimalEnglish,
    minimal_french: minimalFrench,
    minimal_german: minimalGerman,
    porter,
    porter2: snowball('english'),
    sorani: lightSorani,
  }),
]);

export const possessiveFilter = changingTerms(withoutPossessive);

export function stemmerFilter(language: string): TokenFilter {
  const name = language.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
  return name === 'possessive_english' ? possessiveFilter : filterFrom(STEMMERS, name);
}

export function snowballFilter(language: string): TokenFilter {
  return filterFrom(SNOWBALL, language.toLowerCase());
}

function filterFrom(stemmers: ReadonlyMap<string, TermChange>, name: string): TokenFilter {
  const stem = stemmers.get(name);
  if (stem !== undefined) return stemming(stem);
  throw illegalArgument(
    `the stemmer [${name}] is not supported: choose from [${[...stemmers.keys()].sort().join(', ')}]`,
  );
}
