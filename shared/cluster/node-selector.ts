import type { Node } from '#proto/internal/state.js';
import { wildcardMatcher } from '../text/wildcard.js';
import type { ClusterView } from './cluster-view.js';

type Viewpoint = Pick<ClusterView, 'state' | 'localNode' | 'leader'>;

const ROLES = ['gateway', 'coordinator', 'ingest', 'data', 'master'];

/**
 * Applies Elasticsearch's node filters in order: `_all`, `_local`, `_master`, an id, a pattern for a name or address,
 * `attribute:pattern`, and `role:true`, or `role:false` to drop those nodes again. No expression selects every node.
 */
export function selectNodes(view: Viewpoint, expressions: readonly string[]): Node[] {
  // A node that has not joined yet still knows itself.
  const nodes = view.state.nodes.size > 0 ? [...view.state.nodes.values()] : [view.localNode];
  if (expressions.length === 0) return nodes;
  const selected = new Set<Node>();
  for (const expression of expressions) {
    const [, role, wanted] = /^(\w+):(true|false)$/.exec(expression) ?? [];
    const hasRole = roleTest(role);
    for (const node of nodes.filter(hasRole ?? nodeTest(view, expression))) {
      if (hasRole !== undefined && wanted === 'false') selected.delete(node);
      else selected.add(node);
    }
  }
  return [...selected];
}

/** The host part of the node's transport address. */
export function ipOf(node: Node): string {
  return node.transportAddress.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
}

function roleTest(role: string | undefined): ((node: Node) => boolean) | undefined {
  if (role === 'coordinating_only') return (node) => !node.roles.some((held) => /^(master|data|ingest)$/.test(held));
  return role !== undefined && ROLES.includes(role) ? (node) => node.roles.includes(role) : undefined;
}

function nodeTest(view: Viewpoint, expression: string): (node: Node) => boolean {
  if (expression === '_all') return () => true;
  if (expression === '_local') return (node) => node.id === view.localNode.id;
  if (expression === '_master') return (node) => node.id === view.leader?.id;
  const matches = wildcardMatcher(expression);
  const hasAttribute = attributeTest(expression);
  return (node) => node.id === expression || [node.name, node.host, ipOf(node)].some(matches) || hasAttribute(node);
}

function attributeTest(expression: string): (node: Node) => boolean {
  const colon = expression.indexOf(':');
  if (colon < 0) return () => false;
  const matchesName = wildcardMatcher(expression.slice(0, colon));
  const matchesValue = wildcardMatcher(expression.slice(colon + 1));
  return (node) => [...node.attributes].some(([name, value]) => matchesName(name) && matchesValue(value));
}
