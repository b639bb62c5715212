import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import { readList } from '../../options.js';
import type { Passage } from '../../passage.js';
import { adding } from '../kinds.js';

const TYPE_BY_SCRIPT = new Map([
  ['han', '<IDEOGRAPHIC>'],
  ['hiragana', '<HIRAGANA>'],
  ['katakana', '<KATAKANA>'],
  ['hangul', '<HANGUL>'],
]);

export function readCjkBigramFilter(options: ObjectReader): TokenFilter {
  const ignored = readList(options, 'ignored_scripts') ?? [];
  const unknown = ignored.find((script) => !TYPE_BY_SCRIPT.has(script));
  if (unknown !== undefined) throw options.error(`[ignored_scripts] has an unknown script: [${unknown}]`);
  return cjkBigramFilter(ignored, options.boolean('output_unigrams'));
}

/** Turns each run of Chinese, Japanese or Korean characters into its overlapping pairs. */
export function cjkBigramFilter(ignoredScripts: readonly string[] = [], unigrams = false): TokenFilter {
  const types = new Set(
    [...TYPE_BY_SCRIPT].filter(([script]) => !ignoredScripts.includes(script)).map(([, type]) => type),
  );
  return adding('overlaps', function* (tokens, passage) {
    let [position, previousPosition] = [-1, -1];
    /** The last character of the run so far. */
    let last: Token | undefined;
    let isPaired = false;
    function* endRun(): Iterable<Token> {
      if (last !== undefined && (unigrams || !isPaired)) yield Object.assign(last, { position: ++position });
      [last, isPaired] = [undefined, false];
    }

    for (const token of tokens) {
      const increment = token.position - previousPosition;
      previousPosition = token.position;
      if (!types.has(token.type) || token.startOffset !== last?.endOffset) yield* endRun();
      if (!types.has(token.type)) {
        yield Object.assign(token, { position: (position += increment) });
        continue;
      }
      for (const character of charactersOf(token, passage)) {
        if (last !== undefined) {
          last.position = ++position;
          const pair = passage.derive(last, last.term + character.term);
          if (unigrams) yield last;
          yield Object.assign(pair, {
            endOffset: character.endOffset,
            type: '<DOUBLE>',
            positionLength: unigrams ? 2 : 1,
          });
          isPaired = true;
        }
        last = character;
      }
    }
    yield* endRun();
  });
}

/** If a filter has changed the term's length, each character gets the offsets of the whole. */
function* charactersOf(token: Token, passage: Passage): Iterable<Token> {
  const isVerbatim = token.endOffset - token.startOffset === token.term.length;
  let offset = token.startOffset;
  for (const character of token.term) {
    const single = Object.assign(passage.derive(token, character), { type: '<SINGLE>' });
    if (isVerbatim) [single.startOffset, single.endOffset] = [offset, offset + character.length];
    offset += character.length;
    yield single;
  }
}
