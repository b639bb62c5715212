import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import type { FilterContext } from '../../factory.js';
import { holdAll, type Passage } from '../../passage.js';
import { adding } from '../kinds.js';
import { SynonymRules, type Synonyms } from './synonym-rules.js';

/** Gives each synonym a path of its own between two nodes, which is what phrase queries need. */
export function synonymGraphFilter(options: ObjectReader, { upstream }: FilterContext): TokenFilter {
  const rules = new SynonymRules(options, upstream);
  return adding('alternatives', function* (input, passage) {
    let [previous, lastNode, nextNode] = [-1, -1, 0];
    for (const { tokens, synonyms } of rules.stretchesOf(holdAll(input))) {
      const increment = tokens[0].position - previous;
      previous = tokens[tokens.length - 1].position;
      if (synonyms === undefined) {
        tokens[0].position = lastNode += increment;
        nextNode = lastNode + (tokens[0].positionLength ?? 1);
        yield tokens[0];
        continue;
      }
      const paths = pathsOf(tokens, synonyms, passage);
      nextNode = connect(paths, nextNode);
      lastNode = nextNode - 1;
      yield* paths.map((path) => path[0]);
      yield* paths.flatMap((path) => path.slice(1));
    }
  });
}

function pathsOf(original: readonly Token[], synonyms: Synonyms, passage: Passage): (readonly Token[])[] {
  const { endOffset } = original[original.length - 1];
  const paths = Array.from(synonyms.phrases.values(), (phrase) =>
    phrase.map((word) =>
      Object.assign(passage.derive(original[0], word), { endOffset, type: 'SYNONYM', keyword: false }),
    ),
  );
  return synonyms.keepsOriginal ? [...paths, original] : paths;
}

/** Numbers the nodes within the paths, one path after another, and returns the node where they meet again. */
function connect(paths: readonly (readonly Token[])[], start: number): number {
  const end = paths.reduce((node, path) => node + path.length - 1, start + 1);
  let lastUsed = start;
  for (const path of paths) {
    let from = start;
    for (const [i, token] of path.entries()) {
      const to = i === path.length - 1 ? end : ++lastUsed;
      [token.position, token.positionLength] = [from, to - from];
      from = to;
    }
  }
  return end;
}
