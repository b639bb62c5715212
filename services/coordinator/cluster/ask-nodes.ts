import type { Node } from '#proto/internal/state.js';
import type { NodeFailure } from '#proto/v1/indices.js';
import { toFailure } from '#shared/errors/error.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';

const CONCURRENT_NODES_MAX = 64;

/** How long a node's report is waited for. A frozen node must not hide the others. */
export const REPORT_TIMEOUT_MS = 5000;

export interface NodeAnswers<Answer> {
  /** By node id. */
  readonly answers: Map<string, Answer>;
  readonly failures: NodeFailure[];
}

/** Never rejects: a node that fails is listed. Both lists are in the order of `nodes`. */
export async function askNodes<Answer>(
  nodes: readonly Node[],
  ask: (node: Node) => Promise<Answer>,
): Promise<NodeAnswers<Answer>> {
  const outcomes = await boundedMap(nodes, CONCURRENT_NODES_MAX, (node) =>
    ask(node).then(
      (answer) => ({ nodeId: node.id, answer }),
      (error: unknown) => ({ nodeId: node.id, reason: toFailure(error) }),
    ),
  );
  const sorted: NodeAnswers<Answer> = { answers: new Map(), failures: [] };
  for (const outcome of outcomes) {
    if ('answer' in outcome) sorted.answers.set(outcome.nodeId, outcome.answer);
    else sorted.failures.push(outcome);
  }
  return sorted;
}
