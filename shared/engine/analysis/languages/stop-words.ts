import type { ObjectReader } from '#shared/json/object-reader.js';
import { lazyLibrary } from '../library.js';
import { readList } from '../options.js';
import { arabicNormalization, persianNormalization } from './normalization.js';
import { inTurn } from './stemmers/rules.js';

type WordList = () => readonly string[];

const ENGLISH = `a an and are as at be but by for if in into is it no not of on or such that the their then there these
  they this to was will with`;

const SPANISH_PARTICLES = `a al algo algunas algunos ante antes como con contra cual cuando de del desde donde durante e el
  él ella ellas ellos en entre esa esas ese eso esos esta estas este esto estos hasta la las le les lo los más me mi mí
  mía mías mío míos mis mucho muchos muy nada ni no nos nosotras nosotros nuestra nuestras nuestro nuestros o os otra
  otras otro otros para pero poco por porque que qué quien quienes se sí sin sobre su sus suya suyas suyo suyos también
  tanto te ti todo todos tu tú tus tuya tuyas tuyo tuyos un una uno unos vosotras vosotros vuestra vuestras vuestro
  vuestros y ya yo`;

/** The forms of estar, haber, ser and tener: stems, and the endings that each takes. */
const SPANISH_AUXILIARIES = [
  ['est', 'oy ás á amos áis án é és emos éis én aba abas ábamos abais aban ar ando ado ada ados adas ad'],
  ['h', 'e as a emos abéis an ay abiendo'],
  ['s', 'oy omos ois on iendo ido'],
  ['e', 'res s ra ras rais ran'],
  ['é', 'ramos'],
  ['t', 'engo ienes iene enemos enéis ienen eniendo ened'],
  ['hay se teng', 'a as amos áis an'],
  ['estar habr ser tendr', 'é ás á emos éis án'],
  ['estar habr ser tendr hab ten', 'ía ías íamos íais ían'],
  ['estuv hub tuv', 'e iste o imos isteis ieron iera ieras iéramos ierais ieran iese ieses iésemos ieseis iesen'],
  ['fu', 'i iste e imos isteis eron era eras éramos erais eran ese eses ésemos eseis esen'],
  ['hab ten', 'ido ida idos idas'],
];

/** Forms of être and avoir, and a possessive, that are also summer, east, an ace, a sound and so on. */
const FRENCH_HOMONYMS = 'été étée étées étés est sommes fût as avions aura auras son';

const wordsOf = (text: string): string[] => text.split(/\s+/);

function orama(language: string): WordList {
  const library = lazyLibrary<{ stopwords: string[] }>(`@orama/stopwords/${language}`);
  return () => library().stopwords;
}

const stopwordLibrary = lazyLibrary<Record<string, string[]>>('stopword');

function stopword(code: string): WordList {
  return () => stopwordLibrary()[code];
}

function spanish(): string[] {
  const verbs = SPANISH_AUXILIARIES.flatMap(([stems, endings]) =>
    wordsOf(stems).flatMap((stem) => wordsOf(endings).map((ending) => stem + ending)),
  );
  return [...wordsOf(SPANISH_PARTICLES), ...verbs];
}

const FROM_ORAMA = `arabic armenian bulgarian danish dutch finnish german greek hungarian indonesian italian lithuanian
  norwegian portuguese romanian russian swedish`;
const FROM_STOPWORD = {
  basque: 'eus',
  brazilian: 'porBr',
  catalan: 'cat',
  czech: 'ces',
  galician: 'glg',
  hindi: 'hin',
  irish: 'gle',
  latvian: 'lav',
  sorani: 'kur',
  thai: 'tha',
  turkish: 'tur',
};

const LISTS = new Map<string, WordList>([
  ...wordsOf(FROM_ORAMA).map((language) => [language, orama(language)] as const),
  ...Object.entries(FROM_STOPWORD).map(([language, code]) => [language, stopword(code)] as const),
  ['cjk', () => [...wordsOf(ENGLISH).filter((word) => word !== 'an'), 's', 't', 'www']],
  ['english', () => wordsOf(ENGLISH)],
  ['french', () => orama('french')().filter((word) => !wordsOf(FRENCH_HOMONYMS).includes(word))],
  ['none', () => []],
  ['persian', () => stopword('fas')().map(inTurn(arabicNormalization.normalize, persianNormalization.normalize))],
  ['spanish', spanish],
]);

/** A list in which `_english_` stands for that language's stop words. Without a fallback, the option is required. */
export function readWords(options: ObjectReader, key: string, fallback?: string): string[] {
  return (readList(options, key) ?? [fallback ?? options.missing(key)]).flatMap((word) => {
    const language = /^_([a-z]+)_$/.exec(word)?.[1];
    if (language === undefined) return [word];
    const list = LISTS.get(language);
    if (list === undefined) throw options.error(`the stop words [${word}] are not supported`);
    return list();
  });
}
