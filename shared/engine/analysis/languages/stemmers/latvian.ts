// Kreslins's light stemmer, for nouns and adjectives.
import { byEnding } from './rules.js';

const STEM_LENGTH_MIN = 3;

/** By the vowels that a word needs to lose them. The first that fits is taken. */
const ENDINGS = (
  [
    [4, 'ajiem ajai'],
    [3, 'ajam ajām ajos ajās iem ajā ais ai ei'],
    [2, 'ām am ēm īm im um us as ās es os ij īs ēs is ie u a i e ā ē ī ū o'],
    [1, 's š'],
  ] as const
).flatMap(([vowelsMin, endings]) => endings.split(' ').map((ending) => ({ vowelsMin, ending })));

/** These soften the consonants before them. */
const SOFTENING = new Set(['iem', 'us', 'os', 'u', 'a', 'i']);
const HARD_OF_SOFT = { pj: 'p', bj: 'b', mj: 'm', vj: 'v', šņ: 'sn', žņ: 'zn', šļ: 'sl', žļ: 'zl', ļņ: 'ln', ļļ: 'll' };

const hardened = byEnding(Object.entries({ ...HARD_OF_SOFT, č: 'c', ļ: 'l', ņ: 'n' }).map((pair) => [0, ...pair]));
const hardenedBeforeU = byEnding([
  [0, 'kš', 'kst'],
  [0, 'ņņ', 'nn'],
]);

export function lightLatvian(word: string): string {
  const vowels = word.match(/[aeiouāēīū]/g)?.length ?? 0;
  const rule = ENDINGS.find(
    ({ vowelsMin, ending }) =>
      vowels >= vowelsMin && word.length >= ending.length + STEM_LENGTH_MIN && word.endsWith(ending),
  );
  if (rule === undefined) return word;
  const stem = word.slice(0, -rule.ending.length);
  if (!SOFTENING.has(rule.ending)) return stem;
  return hardened(rule.ending.startsWith('u') ? hardenedBeforeU(stem) : stem);
}
