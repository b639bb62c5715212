import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { selectNodes } from '#shared/cluster/node-selector.js';
import { illegalArgument } from '#shared/errors/common.js';

/** Which shards and copies a read wants. With nothing set it takes every shard, and their copies in turn. */
export interface Preference {
  readonly text?: string;
  readonly shards?: ReadonlySet<number>;
  /** Copies on these nodes are tried first. */
  readonly nodeIds?: ReadonlySet<string>;
  /** No others are tried. */
  readonly isExclusive?: boolean;
  /** Takes the place of the turn, so that the same preference keeps meeting the same copies. */
  readonly seed?: number;
}

const NONE: Preference = {};

export function parsePreference(text: string | undefined, view: ClusterView): Preference {
  if (text === undefined || text === '') return NONE;
  const [, shards, rest = ''] = /^_shards:([^|]*)(?:\|(.*))?$/s.exec(text) ?? [];
  if (shards === undefined) return parseCopyPreference(text, view);
  if (!/^\d+(?:,\d+)*$/.test(shards)) throw illegalArgument(`[_shards] takes shard numbers, not [${shards}]`);
  return { ...parseCopyPreference(rest, view), shards: new Set(shards.split(',').map(Number)) };
}

function parseCopyPreference(text: string, view: ClusterView): Preference {
  if (text === '') return NONE;
  if (!text.startsWith('_')) return { seed: hash(text) };
  if (text === '_local' || text === '_only_local') {
    return { text, nodeIds: new Set([view.localNode.id]), isExclusive: text === '_only_local' };
  }
  const [, kind, nodes] = /^_(only|prefer)_nodes:(.+)$/s.exec(text) ?? [];
  if (kind === undefined) throw illegalArgument(`no Preference for [${text}]`);
  const nodeIds = new Set(selectNodes(view, nodes.split(',')).map((node) => node.id));
  return { text: nodes, nodeIds, isExclusive: kind === 'only' };
}

/** FNV-1a. Its low bits mix poorly, and are dropped. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 8;
}
