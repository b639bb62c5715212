import type { Token } from '../../analyzer.js';
import { holdAll } from '../../passage.js';

/** An index keeps no position lengths. This lays a graph's paths over each other, so that each starts in step. */
export function flattenGraph(tokens: Iterable<Token>): Token[] {
  const all = holdAll(tokens);
  const depths = depthsOf(all);
  const startOffsets = new Map<number, number>();
  const endOffsets = new Map<number, number>();
  for (const token of all) {
    const [from, to] = [depths.get(token.position) as number, depths.get(endOf(token)) as number];
    [token.position, token.positionLength] = [from, to - from];
    startOffsets.set(from, Math.max(token.startOffset, startOffsets.get(from) ?? 0));
    endOffsets.set(to, Math.min(token.endOffset, endOffsets.get(to) ?? Infinity));
  }

  let startOffset = 0;
  for (const token of all.sort((a, b) => a.position - b.position)) {
    token.startOffset = startOffset = Math.max(startOffset, startOffsets.get(token.position) as number);
    token.endOffset = Math.max(startOffset, endOffsets.get(endOf(token)) as number);
  }
  return all;
}

/** The longest path to each node. One that no token leads to follows a dropped word, and keeps its distance. */
function depthsOf(tokens: readonly Token[]): Map<number, number> {
  const depths = new Map([[0, 0]]);
  let [lastNode, lastDepth] = [0, 0];
  for (const token of tokens) {
    const depth = depths.get(token.position) ?? lastDepth + token.position - lastNode;
    depths.set(token.position, depth);
    depths.set(endOf(token), Math.max(depth + 1, depths.get(endOf(token)) ?? 0));
    [lastNode, lastDepth] = [token.position, depth];
  }
  return depths;
}

function endOf({ position, positionLength = 1 }: Token): number {
  return position + positionLength;
}
