// A data node's store and workers, without RocksDB and without threads. The jobs themselves are the real ones.
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import { splitPages } from '#shared/engine/segment/file/pages.js';
import { leavesOf } from '#shared/engine/segment/leaf.js';
import { Segment } from '#shared/engine/segment/segment.js';
import { memoryFile, testWorkspace } from '#shared/engine/testing/memory-files.js';
import { corrupt } from '#shared/errors/common.js';
import { ReplyBudget } from '#shared/runtime/reply-budget.js';
import type { DiskSpace, SegmentStore } from '../../../services/data/store/segment-store.js';
import { compileSchema, type JobContext } from '../../../services/data/workers/job-context.js';
import { type JobOutput, runJob } from '../../../services/data/workers/jobs.js';
import type { JobOptions, Workers } from '../../../services/data/workers/workers.js';
import type { Process } from './process.js';

const STORE_MS = 1;
const JOB_MS = 0.5;
const DISK_BYTES = 2 ** 40;

export const ROOMY_DISK: DiskSpace = {
  usage: async () => ({ path: '/', totalBytes: DISK_BYTES, freeBytes: DISK_BYTES, availableBytes: DISK_BYTES }),
  claim: () => true,
};

/** A machine's segment files. Only those that were persisted outlast a process. */
export class SegmentFiles {
  readonly pages = new Map<number, Uint8Array[]>();
  private readonly durable = new Set<number>();
  private nextId = 1;

  storeOf(process: Process): SegmentStore {
    const drop = (id: number): void => void [this.pages, this.durable].forEach((known) => known.delete(id));
    for (const id of this.pages.keys()) if (!this.durable.has(id)) drop(id);
    return {
      create: () => {
        this.pages.set(this.nextId, []);
        return this.nextId++;
      },
      append: (id, run) => process.later(STORE_MS, () => void this.pagesOf(id).push(...splitPages(run))),
      read: ({ id }, pages) => process.later(STORE_MS, () => pages.map((page) => this.pagesOf(id)[page])),
      persist: (ids) => process.later(5 * STORE_MS, () => ids.forEach((id) => this.durable.add(id))),
      drop,
      reclaimNow: async () => {},
      sweep: async (kept, mayDrop) => [...this.pages.keys()].filter((id) => mayDrop && !kept.has(id)).forEach(drop),
    };
  }

  workersOf(process: Process): Workers {
    const mappings = new Map<string, Mapping>();
    const contextOf = ({ schema, segments, outputFile }: JobOptions): JobContext => ({
      workspace: testWorkspace(),
      leaves: leavesOf(
        (segments?.parts ?? []).map(({ file, deletions }) => {
          const pages = this.pagesOf(file.id);
          return {
            segment: new Segment(
              memoryFile((page) => pages[page]),
              file.sizeBytes,
            ),
            deletions,
          };
        }),
      ),
      sink: (run) => this.pagesOf(outputFile ?? 0).push(...splitPages(run)),
      mapping() {
        if (schema === undefined) throw new Error('the job was given no schema');
        if (!mappings.has(schema.key)) mappings.set(schema.key, compileSchema(schema));
        return mappings.get(schema.key) as Mapping;
      },
      checkpoint() {},
      reply: new ReplyBudget(Infinity),
    });
    return {
      run: (name, input, options) =>
        process.later(JOB_MS, () => runJob(name, input, contextOf(options)) as JobOutput<typeof name>),
      forget() {},
      reopen() {},
      fielddataOf: () => new Map(),
    };
  }

  private pagesOf(id: number): Uint8Array[] {
    const pages = this.pages.get(id);
    if (pages === undefined) throw corrupt(`segment file [${id}] is gone`);
    return pages;
  }
}
