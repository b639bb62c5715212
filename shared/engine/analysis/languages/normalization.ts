// The spellings that each language's writers use for the same word.
import { normalizing } from '../filters/kinds.js';
import { byCharacter, inTurn } from './stemmers/rules.js';

const withoutUmlauts = byCharacter({ ä: 'a', ö: 'o', ü: 'u', ß: 'ss' });

/** `ae`, `oe` and `ue` are umlauts too, but for `ue` after a vowel or `q`. */
export const germanNormalization = normalizing((term) =>
  /[äöüß]|[aou]e/.test(term) ? withoutUmlauts(term.replace(/(?<=[ao]|(?<![aeiouqyäöü])u)e/g, '')) : term,
);

/** One alef, yeh and heh, and neither stretching nor vowel marks. */
export const arabicNormalization = normalizing(
  byCharacter({
    '\u0622\u0623\u0625': '\u0627',
    '\u0649': '\u064a',
    '\u0629': '\u0647',
    '\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652': '',
  }),
);

/** Arabic's yeh, kaf and heh, and no hamza above. */
export const persianNormalization = normalizing(
  byCharacter({ '\u06cc\u06d2': '\u064a', '\u06a9': '\u0643', '\u06c0\u06c1': '\u0647', '\u0654': '' }),
);

/** Kurdish yeh, kaf, heh and trilled reh, and neither marks nor invisible characters. */
export const soraniNormalization = normalizing(
  inTurn(
    (term) => term.replace(/\u0647(\u200c|$)/g, '\u06d5').replace(/^\u0631/, '\u0695'),
    byCharacter({
      '\u064a\u0649': '\u06cc',
      '\u0643': '\u06a9',
      '\u0629': '\u06d5',
      '\u06be': '\u0647',
      '\u0692': '\u0695',
    }),
    (term) => term.replace(/[\u064b-\u0652\p{Cf}\u0640]/gu, ''),
  ),
);

/** One nasal, short vowels for long ones, and no nukta, virama or joiner. */
export const hindiNormalization = normalizing(
  inTurn(
    (term) =>
      term
        .replaceAll('\u0928\u094d', '\u0902')
        .replace(/[\u0929\u0931\u0934\u0958-\u095f]/g, (letter) => letter.normalize('NFD')),
    byCharacter({
      '\u093c\u094d\u200c\u200d': '',
      '\u0901': '\u0902',
      '\u0945\u0946\u0948': '\u0947',
      '\u0949\u094a\u094c': '\u094b',
      '\u0940': '\u093f',
      '\u0942': '\u0941',
      '\u0944': '\u0943',
      '\u0963': '\u0962',
      ऍऎऐ: 'ए',
      ऑऒऔ: 'ओ',
      ॲआ: 'अ',
      ई: 'इ',
      ऊ: 'उ',
      ॠ: 'ऋ',
      ॡ: 'ऌ',
    }),
  ),
);

/** Cyrillic and accented Latin become bare Latin. */
export const serbianNormalization = normalizing(
  byCharacter({
    ...Object.fromEntries(Array.from('абвгдеијклмнопртуфх', (letter, i) => [letter, 'abvgdeijklmnoprtufh'[i]])),
    ђđ: 'dj',
    жзž: 'z',
    љ: 'lj',
    њ: 'nj',
    сшš: 's',
    ћцчčć: 'c',
    џ: 'dz',
  }),
);

export const scandinavianFolding = normalizing(
  inTurn(
    (term) => term.replace(/([aA])[aeoAEO]|([oO])[eoEO]/g, '$1$2'),
    byCharacter({ åäæ: 'a', ÅÄÆ: 'A', öø: 'o', ÖØ: 'O' }),
  ),
);

const SCANDINAVIAN_PAIRS: Readonly<Record<string, string>> = { aa: 'å', ao: 'å', ae: 'æ', oe: 'ø', oo: 'ø' };

export const scandinavianNormalization = normalizing(
  inTurn(
    (term) =>
      term.replace(/a[aoe]|o[eo]/gi, (pair) => {
        const letter = SCANDINAVIAN_PAIRS[pair.toLowerCase()];
        return pair < 'a' ? letter.toUpperCase() : letter;
      }),
    byCharacter({ ä: 'æ', Ä: 'Æ', ö: 'ø', Ö: 'Ø' }),
  ),
);
