// Scrolls and points in time. Their snapshots are on the data nodes, and their ids say where, so any coordinator serves them.
import { ContextKind, type HeldShard, HeldSearch, type ReleaseContextsRequest } from '#proto/internal/data.js';
import type { ShardId } from '#proto/internal/state.js';
import type { CloseSearchesRequest, CloseSearchesResponse } from '#proto/v1/search.js';
import { clusterSettings, nodesWithRole } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { Access } from '#shared/security/access/access.js';
import { forbidden } from '#shared/security/access/errors.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import { askNodes, REPORT_TIMEOUT_MS } from '../cluster/ask-nodes.js';
import type { CoordinatorContext } from '../context.js';
import type { Preference } from '../read/preference.js';
import type { ShardReader, ShardRefusal } from '../read/shard-reader.js';
import { awaitFirstState } from '../readiness.js';
import { CONCURRENT_SHARDS_MAX } from './plan.js';
import type { SelectedShard } from './select-shards.js';

const FORMAT_VERSION = 1;
const NAMES = { [ContextKind.SCROLL]: 'scroll', [ContextKind.POINT_IN_TIME]: 'point in time' };

type Kind = ContextKind.SCROLL | ContextKind.POINT_IN_TIME;

export type Held = HeldShard & { readonly shard: ShardId };

export interface Opening {
  readonly kind: Kind;
  readonly shards: readonly SelectedShard[];
  readonly preference: Preference;
  readonly keepAliveMs: number;
}

export function encodeId(search: Partial<HeldSearch>): string {
  const bytes = HeldSearch.encode(HeldSearch.create({ ...search, formatVersion: FORMAT_VERSION })).finish();
  return Buffer.from(bytes).toString('base64url');
}

/** Anyone can make up an id, but a data node finds a context only under the mark of the caller who opened it. */
export function decodeId(
  id: string,
  kind: Kind,
  access: Access | undefined,
): Omit<HeldSearch, 'shards'> & { shards: Held[] } {
  const malformed = (): Error => illegalArgument(`Cannot parse ${NAMES[kind]} id`);
  let search: HeldSearch;
  try {
    search = HeldSearch.decode(Buffer.from(id, 'base64url'));
  } catch {
    throw malformed();
  }
  const { shards } = search;
  if (search.formatVersion !== FORMAT_VERSION || search.kind !== kind || !shards.every(isComplete)) throw malformed();
  const owner = access?.ownerMark ?? '';
  if (shards.every(({ contextId }) => contextId.startsWith(owner))) return { ...search, shards };
  throw forbidden(`the ${NAMES[kind]} was opened by another user or key, or with other rights`);
}

function isComplete(held: HeldShard): held is Held {
  return held.shard !== undefined;
}

export function checkKeepAlive({ view }: CoordinatorContext, keepAliveMs: number | undefined): void {
  if (keepAliveMs === undefined) return;
  if (keepAliveMs < 0) throw illegalArgument('a keep alive cannot be negative');
  const setting = searchSettings.keepAliveMsMax;
  const most = clusterSettings(view.state).get(setting);
  if (keepAliveMs <= most) return;
  throw illegalArgument(
    `Keep alive for request (${keepAliveMs}ms) is too large. It must be less than (${most}ms). ` +
      `This limit can be set by changing the [${setting.key}] cluster level setting.`,
  );
}

/** Has one copy of each shard hold its snapshot. */
export async function openContexts(
  reader: ShardReader,
  { kind, shards, preference, keepAliveMs }: Opening,
  call: Call | undefined,
): Promise<{ held: Held[]; refusals: ShardRefusal[] }> {
  const owner = call?.access?.ownerMark ?? '';
  // A call that was cancelled halfway would leave a context whose id nobody has.
  const answers = await boundedMap(shards, CONCURRENT_SHARDS_MAX, ({ shard }) =>
    reader.read(shard, preference, call, (data, target) =>
      data.openContext({ target, kind, keepAliveMs, owner }, { timeoutMs: REPORT_TIMEOUT_MS }),
    ),
  );
  return {
    held: answers.flatMap((answer, i) =>
      'value' in answer ? { ...shards[i], nodeId: answer.node.id, contextId: answer.value.id } : [],
    ),
    refusals: answers.filter((answer) => 'error' in answer),
  };
}

export async function closeSearches(
  context: CoordinatorContext,
  reader: ShardReader,
  kind: Kind,
  { ids, all }: CloseSearchesRequest,
  call: Call | undefined,
): Promise<CloseSearchesResponse> {
  if (ids.length === 0 && !all) throw validationFailed(`no ${NAMES[kind]} ids specified`);
  if (all) call?.access?.require('manage');
  await awaitFirstState(context.view);
  return releaseContexts(
    context,
    reader,
    kind,
    all ? 'all' : ids.flatMap((id) => decodeId(id, kind, call?.access).shards),
  );
}

/** Never rejects. A context on a node that does not answer is left to expire. */
export async function releaseContexts(
  { view }: CoordinatorContext,
  reader: ShardReader,
  kind: Kind,
  held: readonly Held[] | 'all',
): Promise<CloseSearchesResponse> {
  const requestFor = (nodeId: string): ReleaseContextsRequest => ({
    kind,
    all: held === 'all',
    ids: held === 'all' ? [] : held.filter((each) => each.nodeId === nodeId).map(({ contextId }) => contextId),
  });
  const holders = nodesWithRole(view.state, 'data').filter(({ id }) => held === 'all' || requestFor(id).ids.length > 0);
  const { answers, failures } = await askNodes(holders, (node) =>
    reader.dataOn(node).releaseContexts(requestFor(node.id), { timeoutMs: REPORT_TIMEOUT_MS }),
  );
  return { succeeded: failures.length === 0, freed: [...answers.values()].reduce((sum, { count }) => sum + count, 0) };
}
