// Larkey's light stemmer, for normalized words.

const ARTICLES = ['ال', 'وال', 'بال', 'كال', 'فال', 'لل'];
const AND = 'و';
/** Each is tried in turn. */
const SUFFIXES = ['ها', 'ان', 'ات', 'ون', 'ين', 'يه', 'ية', 'ه', 'ة', 'ي'];
const STEM_LENGTH_MIN = 2;

export function lightArabic(word: string): string {
  const article = ARTICLES.find((prefix) => word.startsWith(prefix) && word.length - prefix.length >= STEM_LENGTH_MIN);
  const prefix = article ?? (word.startsWith(AND) && word.length > STEM_LENGTH_MIN + 1 ? AND : '');
  let stem = word.slice(prefix.length);
  for (const suffix of SUFFIXES) {
    if (stem.endsWith(suffix) && stem.length - suffix.length >= STEM_LENGTH_MIN) stem = stem.slice(0, -suffix.length);
  }
  return stem;
}
