import {
  type MergeCandidate,
  type MergePlan,
  nextExpunge,
  nextForcedMerge,
  nextMerge,
  nextRestingMerge,
} from '#shared/engine/merge/merge-policy.js';
import { deletedMeanwhile } from '#shared/engine/merge/merge-source.js';
import { withDeleted } from '#shared/engine/segment/deletions.js';
import { asPleiadError } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { Serial } from '#shared/runtime/serial.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { diskFull } from '../store/segment-store.js';
import type { SegmentSet } from './segment-set.js';
import { type ShardContext, shardName } from './shard-context.js';
import { type SegmentPart, Snapshot } from './snapshot.js';

const RETRY_DELAY_MS = 10_000;
/** A shard whose segments have not changed for so long is at rest. */
const REST_MS = 30_000;
/** What `only_expunge_deletes` leaves alone. */
const TOLERATED_DELETED_SHARE = 0.1;

type Planner = (segments: readonly MergeCandidate[]) => MergePlan | undefined;

/** Runs a shard copy's merges. One that fails loses nothing, and is tried again. */
export class Merger {
  private readonly running = new Set<Promise<void>>();
  private readonly cancellation = new CancellationSource();
  private readonly forced = new Serial();
  private isForcing = false;
  private pause: Timer | undefined;
  private untilRest: Timer | undefined;

  constructor(
    private readonly shard: ShardContext,
    private readonly segments: SegmentSet,
    private readonly onMerged: () => void,
  ) {
    segments.onChange = () => {
      this.awaitRest();
      this.startDue();
    };
  }

  startDue(planner: Planner = nextMerge): void {
    const settings = this.shard.settings();
    const runningMax = Math.min(settings.get(shardSettings.mergeThreadsMax), settings.get(shardSettings.mergesMax));
    while (this.running.size < runningMax && !this.isForcing && this.pause === undefined) {
      const merge = this.start(planner);
      if (merge === undefined) return;
      merge.then(
        () => this.startDue(),
        (error: unknown) => this.backOff(error),
      );
    }
  }

  /** Unless it only expunges, it also does what would be done at rest, so that no merge is left to follow it. */
  force(segmentsMax: number | undefined, onlyExpunge: boolean): Promise<void> {
    const planner: Planner = (segments) => {
      if (onlyExpunge) return nextExpunge(segments, TOLERATED_DELETED_SHARE);
      const plan = segmentsMax === undefined ? nextMerge(segments) : nextForcedMerge(segments, segmentsMax);
      return plan ?? nextRestingMerge(segments);
    };
    return this.forced.run(async () => {
      this.isForcing = true;
      try {
        await Promise.allSettled(this.running);
        // Writes may keep bringing segments, so it takes no more steps than those there now could need.
        for (let steps = this.segments.current.parts.length; steps > 0; steps--) await this.start(planner);
      } finally {
        this.isForcing = false;
        this.startDue();
      }
    });
  }

  async close(): Promise<void> {
    this.cancellation.cancel();
    this.pause?.cancel();
    this.untilRest?.cancel();
    await Promise.allSettled(this.running);
  }

  private awaitRest(): void {
    this.untilRest?.cancel();
    if (this.cancellation.cancelled) return;
    this.untilRest = this.shard.runtime.clock.after(REST_MS, () => this.startDue(nextRestingMerge));
  }

  private start(planner: Planner): Promise<void> | undefined {
    const { merging, current } = this.segments;
    const candidates = current.parts.map(({ file, docCount, deletions, generation }) => {
      return {
        sizeBytes: file.sizeBytes,
        docCount,
        deletedDocs: deletions?.count ?? 0,
        isMerging: merging.has(generation),
      };
    });
    const plan = this.cancellation.cancelled ? undefined : planner(candidates);
    if (plan === undefined) return undefined;

    const sources = current.parts.slice(plan.from, plan.to);
    for (const { generation } of sources) merging.add(generation);
    const merge = this.shard.activity.meters.merges
      .measure(() => this.merge(sources))
      .finally(() => {
        for (const { generation } of sources) merging.delete(generation);
        this.running.delete(merge);
      });
    this.running.add(merge);
    return merge;
  }

  private async merge(sources: readonly SegmentPart[]): Promise<void> {
    const { shard, segments, cancellation } = this;
    const sizeBytes = sources.reduce((sum, { file }) => sum + file.sizeBytes, 0);
    if (!shard.space.claim(sizeBytes)) throw diskFull(`a merge of [${sizeBytes}] bytes`);
    await segments.withNewSegment(
      (outputFile) =>
        segments.run('merge', undefined, new Snapshot(shard, sources, segments.current.position), {
          schema: shard.schema(),
          outputFile,
          cancellation,
        }),
      (merged, { docMaps }) => segments.takeTurn(() => this.replace(sources, merged, docMaps)),
    );
    shard.activity.counts.mergedBytes += sizeBytes;
    shard.activity.counts.mergedDocs += sources.reduce((sum, { docCount }) => sum + docCount, 0);
    this.onMerged();
  }

  private replace(sources: readonly SegmentPart[], merged: SegmentPart, docMaps: readonly Int32Array[]): void {
    const { parts } = this.segments.current;
    const from = parts.findIndex(({ generation }) => generation === sources[0].generation);
    const deleted = deletedMeanwhile(
      sources.map(({ deletions }, i) => ({ docMap: docMaps[i], before: deletions, now: parts[from + i].deletions })),
    );
    const deletions = withDeleted(undefined, deleted, merged.docCount);
    this.segments.publish(parts.toSpliced(from, sources.length, { ...merged, deletions }));
  }

  private backOff(error: unknown): void {
    if (this.cancellation.cancelled || this.pause !== undefined) return;
    const { clock, log } = this.shard.runtime;
    log.warn(`a merge of ${shardName(this.shard.id)} failed: ${asPleiadError(error).message}`);
    this.pause = clock.after(RETRY_DELAY_MS, () => {
      this.pause = undefined;
      this.startDue();
    });
  }
}
