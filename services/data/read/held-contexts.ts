import { ContextKind, type RankedDoc, type ReleaseContextsRequest } from '#proto/internal/data.js';
import { groupOf } from '#shared/cluster/shards.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { illegalArgument, rejected } from '#shared/errors/common.js';
import { searchSettings } from '#shared/settings/search-settings.js';
import type { DataContext } from '../context.js';
import type { LocalShard } from '../shard/local-shard.js';
import type { SearchInput } from '../workers/jobs/search.js';
import { contextMissing, OpenContexts } from './open-contexts.js';
import { currentView, type ShardView } from './shard-view.js';

/** Where a scroll stands in one shard. */
export interface ScrollProgress {
  /** What the first page asked and found. The later ones ask the same, and do not count again. */
  first?: { readonly input: SearchInput; readonly total: number; readonly maxScore: number | undefined };
  /** The last hit that has been fetched. */
  last?: RankedDoc;
}

export interface HeldContext extends ShardView {
  /** Undefined for a point in time. */
  readonly scroll: ScrollProgress | undefined;
  /** Ends its count in the shard's statistics. */
  endMeasure(): void;
}

const KINDS = {
  [ContextKind.SCROLL]: { name: 'scroll', limit: searchSettings.scrollsMax, meter: 'scrolls' },
  [ContextKind.POINT_IN_TIME]: { name: 'point in time', limit: searchSettings.pointsInTimeMax, meter: 'pointsInTime' },
} as const;

type Kind = keyof typeof KINDS;

function checkKind(kind: ContextKind): asserts kind is Kind {
  if (kind === ContextKind.UNSPECIFIED) throw illegalArgument('a search context needs a kind');
}

/** The snapshots that this node holds for scrolls and points in time. They outlast their copy's move to another node. */
export class HeldContexts {
  private readonly byKind: Record<Kind, OpenContexts<HeldContext>>;

  constructor(private readonly node: Pick<DataContext, 'runtime' | 'view'>) {
    const contexts = (): OpenContexts<HeldContext> => new OpenContexts(node.runtime, (held) => held.endMeasure());
    this.byKind = { [ContextKind.SCROLL]: contexts(), [ContextKind.POINT_IN_TIME]: contexts() };
  }

  open(shard: LocalShard, kind: ContextKind, keepAliveMs: number, owner: string): string {
    checkKind(kind);
    const { name, limit, meter } = KINDS[kind];
    const most = clusterSettings(this.node.view.state).get(limit);
    if (this.byKind[kind].size >= most) {
      throw rejected(
        `Trying to create too many ${name} contexts. Must be less than or equal to: [${most}]. ` +
          `This limit can be set by changing the [${limit.key}] setting.`,
      );
    }
    const view = currentView(shard);
    const scroll = kind === ContextKind.SCROLL ? {} : undefined;
    const endMeasure = shard.context.activity.meters[meter].start();
    return this.byKind[kind].keep({ ...view, scroll, endMeasure }, keepAliveMs, owner);
  }

  /** Throws if there is no such context. Its life starts anew both before and after the work. */
  async use<Result>(
    id: string,
    keepAliveMs: number | undefined,
    work: (held: HeldContext) => Promise<Result>,
  ): Promise<Result> {
    const contexts = Object.values(this.byKind).find((each) => each.find(id) !== undefined);
    const held = contexts?.find(id) ?? contextMissing(id);
    contexts?.renew(id, keepAliveMs);
    return work(held).finally(() => contexts?.renew(id));
  }

  /** Returns how many there were. */
  release({ kind, ids, all }: ReleaseContextsRequest): number {
    checkKind(kind);
    const contexts = this.byKind[kind];
    return all ? contexts.releaseWhere(() => true) : ids.filter((id) => contexts.release(id)).length;
  }

  releaseOfUnavailableIndices(): void {
    const { state } = this.node.view;
    for (const contexts of Object.values(this.byKind)) {
      contexts.releaseWhere(
        ({ shard }) => groupOf(state, shard.id) === undefined || state.indices.get(shard.id.index)?.closed === true,
      );
    }
  }

  close(): void {
    for (const contexts of Object.values(this.byKind)) contexts.releaseWhere(() => true);
  }
}
